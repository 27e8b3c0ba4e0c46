import { oneLine, plural } from '../../core/text.ts';
import type { Changed, Listed } from '../../operations/backlog/outputs.ts';
import type { OutputOf } from '../../operations/table.ts';

export function taskView(task: OutputOf<'task_get'>): string {
  const dead = task.waiting_on.find(({ status }) => status === 'cancelled' || status === 'missing');
  const facts = {
    Status: statusText(task),
    Stage: task.stage,
    'Claimed by': task.claimed_by && `${task.claimed_by} until ${task.claim_expires_at}`,
    'Blocked by': task.blocked_by?.join(', '),
    'Waiting on': task.waiting_on.map(({ id, status }) => `${id} (${status})`).join(', '),
    'To free it': dead && `taskgate dep remove ${task.id} ${dead.id}`,
    Parent: task.parent,
    'Found during': task.discovered_from,
    Priority: task.priority,
    Type: task.type,
    Labels: task.labels?.join(', '),
    Assignee: task.assignee,
    'Owner type': task.owner_type,
    'Next action': task.next_action,
    Due: task.due,
    Estimate: task.estimate,
    Checks: task.checks.join('\n'),
    Repositories: task.repos.join('\n'),
    Projects: task.projects.join('\n'),
    Trips: task.trips.join('\n'),
    Links: task.links.map(({ kind, target, title }) => `${kind}: ${target}${title ? ` (${title})` : ''}`).join('\n'),
    Created: [task.date, task.creator].filter(Boolean).join(' by '),
    Folder: task.path,
    Uid: task.uid,
    'Imported from': task.imported_from,
    Revision: task.revision,
    Problem: task.problem,
  };
  const table = Object.entries(facts).flatMap(([name, value]) =>
    value ? [name.padEnd(14) + indented(`${value}`, 14)] : [],
  );
  const notes = task.notes.map(({ at, actor, text }) => `${at}  ${actor}\n  ${indented(text, 2)}`);
  const body = task.body.replace(/^\s*# .*\n/, '').trim();
  return [
    `${padded(task.id)}  ${task.title}`,
    table.join('\n'),
    body,
    notes.length > 0 && `Notes:\n${notes.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function historyView(entries: OutputOf<'task_history'>): string {
  return entries
    .map(
      (entry) =>
        `${`${entry.revision}`.padStart(3)}  ${(entry.at || '-').padEnd(25)}  ${entry.actor}  ${indented(happening(entry), 5)}`,
    )
    .join('\n');
}

export function statusLine(task: Changed): string {
  return `${task.slug}: ${statusText(task)}${task.stage && task.stage !== task.status ? ` [${task.stage}]` : ''}`;
}

export function revisionLine({ slug, revision }: Changed): string {
  return `${slug}: revision ${revision}`;
}

export function claimLine({ slug, claimed_by, claim_expires_at }: Changed): string {
  return `${slug}: claimed by ${claimed_by} until ${claim_expires_at}; a note or an edit renews the claim`;
}

export function blockersLine({ slug, blocked_by }: Changed): string {
  return `${slug}: blocked by ${blocked_by?.join(', ') ?? 'nothing'}`;
}

export function statusText({ status, status_detail }: Listed): string {
  return status_detail ? `${status} (${oneLine(status_detail, 1000)})` : status;
}

export function padded(id: number): string {
  return `${id}`.padStart(3, '0');
}

function happening(entry: OutputOf<'task_history'>[number]): string {
  switch (entry.kind) {
    case 'created':
      return 'created';
    case 'hand_edit':
      return `edited task.md by hand${entry.count > 1 ? `, ${plural(entry.count, 'time')}` : ''}`;
    case 'note':
      return `note: ${entry.text}`;
    case 'link':
      return `linked ${entry.link_kind} ${entry.target}`;
    case 'claim':
      return 'claimed_by' in entry.changes ? 'claimed' : 'renewed the claim';
    case 'release':
      return 'released';
    case 'edit': {
      const shown = (value: unknown): string => oneLine(`${value ?? ''}`, 60) || 'none';
      const changes = Object.entries(entry.changes).filter(([key]) => key !== 'completed_at');
      const described = changes.map(([key, change]) =>
        key === 'body' ? 'body edited' : `${key}: ${shown(change?.from)} → ${shown(change?.to)}`,
      );
      return `${described.join('; ')}${entry.reason ? ` (${entry.reason})` : ''}`;
    }
  }
}

function indented(text: string, width: number): string {
  return text.replaceAll('\n', `\n${' '.repeat(width)}`);
}
