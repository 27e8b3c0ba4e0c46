import { oneLine } from '../../core/text.ts';
import type { OutputOf } from '../../operations/table.ts';
import { describeCycle } from '../../tasks/graph.ts';
import { padded } from './task.ts';

type Graph = OutputOf<'graph'>;

const MAX_INDENT = 12;

export function graphView(graph: Graph, options: Record<string, unknown>): string {
  if (options.mermaid || options.format === 'mermaid') return mermaid(graph);
  return [...tree(graph), ...warnings(graph)].join('\n') || 'No open tasks.';
}

export function topologyView(shape: OutputOf<'topology'>): string {
  return [
    shape.topology,
    ...shape.waves.map((wave, index) => `wave ${index + 1}: ${wave.join(', ')}`),
    ...warnings(shape),
  ].join('\n');
}

export function dependenciesView({ id, blocked_by, blocks, parent, children }: OutputOf<'dependencies'>): string {
  const groups = Object.entries({ 'Blocked by': blocked_by, Blocks: blocks, Parent: parent, Children: children });
  const lines = groups.flatMap(([name, tasks]) =>
    tasks.length > 0 ? [`${name}:`, ...tasks.map((task) => `  ${label(task)}`)] : [],
  );
  return lines.join('\n') || `Task ${id} has no dependencies.`;
}

/** Each task is drawn once, under the blocker that frees it last, and names its other blockers. */
function tree({ nodes, edges, waves }: Graph): string[] {
  const wave = new Map(waves.flatMap((ids, index) => ids.map((id) => [id, index])));
  const blockers = new Map<number, number[]>(nodes.map(({ id }) => [id, []]));
  for (const { from, to } of edges) blockers.get(to)?.push(from);
  const under = new Map<number | undefined, Graph['nodes']>();
  for (const node of nodes) {
    const last = wave.has(node.id)
      ? blockers.get(node.id)?.findLast((id) => wave.get(id) === (wave.get(node.id) as number) - 1)
      : undefined;
    if (!under.has(last)) under.set(last, []);
    under.get(last)?.push(node);
  }

  const lines: string[] = [];
  const pending = (under.get(undefined) ?? [])
    .toReversed()
    .map((node) => ({ node, above: -1, branch: '', indent: '' }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, above, branch } = next;
    const others = blockers.get(node.id)?.filter((id) => id !== above) ?? [];
    lines.push(
      `${branch}${label(node)}${others.length > 0 ? `  (${branch ? 'also ' : ''}after ${others.join(', ')})` : ''}`,
    );
    // A long chain would otherwise walk off the screen.
    const indent = next.indent.length > MAX_INDENT * 3 ? `… ${next.indent.slice(-3)}` : next.indent;
    for (const [index, child] of (under.get(node.id) ?? []).toReversed().entries()) {
      pending.push({
        node: child,
        above: node.id,
        branch: indent + (index ? '├─ ' : '└─ '),
        indent: indent + (index ? '│  ' : '   '),
      });
    }
    under.delete(node.id);
  }
  return lines;
}

function mermaid({ nodes, edges }: Graph): string {
  // Entity codes keep a title from being read as Mermaid, Markdown or HTML.
  const text = (title: string): string =>
    oneLine(title, 80).replace(/[^\p{L}\p{N}\p{M} .,-]/gu, (character) => `#${character.codePointAt(0)};`);
  const boxes = nodes.map(({ id, title, status }) => `  t${id}["${id} ${text(title)} (${status})"]`);
  return ['flowchart TD', ...boxes, ...edges.map(({ from, to }) => `  t${from} --> t${to}`)].join('\n');
}

function warnings({ cycle, held }: OutputOf<'topology'>): string[] {
  const circular = cycle
    ? [`Each of these waits on the next: ${describeCycle(cycle)}. Break it with \`taskgate dep remove\`.`]
    : [];
  return [...circular, ...held.map(({ id, by, status }) => `${id} also waits on ${by}, which is ${status}.`)];
}

function label({ id, title, status }: Graph['nodes'][number]): string {
  return `${padded(id)} ${oneLine(title, 80)} [${status}]`;
}
