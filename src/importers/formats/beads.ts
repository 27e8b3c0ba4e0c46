import * as z from 'zod/mini';
import { foreignTask } from '../foreign.ts';
import { isObject, type Line, naturally, parseJson } from '../input.ts';
import { type Incoming, newSource, type Source, skip, tryRecord } from '../source.ts';
import { minutes, prose, readFields, required, text, texts } from '../values.ts';

const NOT_WORK = ['agent', 'rig', 'role', 'message'];

// An export holds edge records. `bd show --json` holds the other issue itself, with `dependency_type`.
const Dependency = z.object({ depends_on_id: text, type: text, id: text, dependency_type: text });

const Issue = z.object({
  id: required,
  title: required,
  description: prose,
  design: prose,
  acceptance_criteria: prose,
  notes: prose,
  status: text,
  priority: text,
  issue_type: text,
  assignee: text,
  created_by: text,
  labels: texts,
  created_at: text,
  closed_at: text,
  due_at: text,
  estimated_minutes: text,
  close_reason: prose,
  external_ref: texts,
  parent: text,
  dependencies: z.nullish(z.array(Dependency)),
  comments: z.nullish(z.array(z.object({ author: text, text, created_at: text }))),
  _type: text,
  dependency_count: text,
  dependent_count: text,
  comment_count: text,
});

export function isBeads(record: unknown): boolean {
  if (!isObject(record)) return false;
  if (`${record._schema}`.startsWith('beads') || record._type === 'issue' || record._type === 'memory') return true;
  return typeof record.id === 'string' && /\S-\S/.test(record.id) && 'title' in record;
}

export function readBeads(path: string, lines: Line[]): Source {
  const source = newSource('beads', path);
  // Ids may be hashes, so the time of creation is the only order that means something.
  const born = ({ created_at }: Record<string, unknown>): number => Date.parse(`${created_at}`) || 0;
  const records = [...latestRecords(source, lines)].sort(
    ([nameA, a], [nameB, b]) => born(a) - born(b) || naturally(nameA, nameB),
  );
  for (const [name, record] of records) {
    const reason = whyNotWork(record);
    if (reason) skip(source, name, reason);
    else tryRecord(source, name, () => source.tasks.push(readIssue(record, name)));
  }
  return source;
}

/** By name. A merge can leave two versions of one issue. */
function latestRecords(source: Source, lines: Line[]): Map<string, Record<string, unknown>> {
  const latest = new Map<string, Record<string, unknown>>();
  for (const { number, text } of lines) {
    const place = `line ${number}`;
    tryRecord(source, place, () => {
      const value = parseJson(text, place);
      const record = isObject(value) ? value : {};
      if ('_schema' in record) return;
      const name = `${record.id ?? record.key ?? place}`;
      const known = latest.get(name);
      if (known) skip(source, name, 'an older copy of a record that occurs twice');
      const isOlder = Date.parse(`${known?.updated_at}`) > Date.parse(`${record.updated_at}`);
      if (!isOlder) latest.set(name, record);
    });
  }
  return latest;
}

function whyNotWork(record: Record<string, unknown>): string | undefined {
  if (record._type && record._type !== 'issue') return `a record of type ${record._type}`;
  if (record.status === 'tombstone') return 'deleted';
  if (record.ephemeral === true || record.wisp === true) return 'ephemeral';
  if (record.is_template === true) return 'a template';
  return NOT_WORK.includes(`${record.issue_type}`) ? `a record of type ${record.issue_type}` : undefined;
}

function readIssue(record: unknown, name: string): Incoming {
  const [issue, rest] = readFields(Issue, record, name);
  const edges = (issue.dependencies ?? []).map((edge) => ({
    type: edge.type ?? edge.dependency_type ?? 'blocks',
    target: edge.depends_on_id ?? edge.id ?? '(no id)',
  }));
  const targets = (...types: string[]): string[] =>
    edges.filter(({ type }) => types.includes(type)).map(({ target }) => target);
  const [parent = issue.parent] = targets('parent-child');
  const [discovered_from] = targets('discovered-from');
  const kept: Record<string, string | undefined> = { 'parent-child': parent, 'discovered-from': discovered_from };
  const others = edges.filter(({ type, target }) => !['blocks', 'waits-for'].includes(type) && kept[type] !== target);
  const warnings: string[] = [];

  let { status } = issue;
  const [condition] = targets('conditional-blocks');
  if (status === 'open' && condition) warnings.push(`it should run only if ${condition} fails, so it is blocked`);
  const isPutAside = rest.pinned === true || Date.parse(`${rest.defer_until}`) > Date.now();
  if (status === 'open') status = condition ? 'blocked' : isPutAside ? 'deferred' : status;

  return foreignTask({
    id: issue.id,
    title: issue.title,
    status,
    summary: issue.description,
    criteria: issue.acceptance_criteria,
    // Some versions leave out a priority of 0, the highest.
    priority: (issue.priority ?? '0').replace(/^\d$/, 'P$&'),
    sections: [
      ['Design', issue.design],
      ['Notes', issue.notes],
      ['Close Reason', issue.close_reason],
    ],
    // A parent completes with its children, so waiting for those is waiting for it.
    blocked_by: targets('blocks', 'waits-for'),
    parent,
    discovered_from,
    created: issue.created_at,
    completed: issue.closed_at,
    due: issue.due_at,
    links: issue.external_ref,
    fields: {
      type: issue.issue_type,
      labels: issue.labels,
      assignee: issue.assignee,
      creator: issue.created_by,
      estimate: minutes(issue.estimated_minutes),
    },
    comments:
      issue.comments?.flatMap(({ author, text, created_at }) => (text ? [{ author, text, at: created_at }] : [])) ?? [],
    rest: { ...rest, relations: others.map(({ type, target }) => `${type} ${target}`) },
    warnings,
  });
}
