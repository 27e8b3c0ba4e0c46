import { oneLine } from '../core/text.ts';
import type { Listed } from '../operations/backlog/outputs.ts';
import { inputSchema } from '../operations/serving/schemas.ts';
import type { OperationName } from '../operations/table.ts';

const PAGE = { usual: 50, largest: 100 };

/** About 10,000 tokens. No result is longer, whatever the backlog holds. */
export const MAX_RESULT_CHARS = 40_000;

/** A listing always comes a page at a time. */
export async function paged(name: OperationName, input: Record<string, unknown>): Promise<Record<string, unknown>> {
  const { limit = PAGE.usual } = input;
  if (!(await inputSchema(name)).properties.limit) return input;
  return { ...input, limit: limit === 0 || Number(limit) > PAGE.largest ? PAGE.largest : limit };
}

export function resultText(output: unknown): string {
  const text = JSON.stringify(isPage(output) ? { ...output, tasks: output.tasks.map(compact) } : output);
  return text.length <= MAX_RESULT_CHARS ? text : shortened(JSON.parse(text));
}

function isPage(output: unknown): output is { tasks: Listed[] } {
  return typeof output === 'object' && output !== null && 'tasks' in output && 'next_offset' in output;
}

/** Enough to choose a task by. `task_get` has the rest. */
function compact(row: Listed & { excerpt?: string }): object {
  const { id, status, status_detail, priority, stage, labels, blocked_by, parent, claimed_by, due } = row;
  return {
    ...{ id, title: row.title.length > 120 ? oneLine(row.title, 120) : row.title, status },
    status_detail: status_detail ? oneLine(status_detail, 80) : undefined,
    priority: priority === 'medium' ? undefined : priority,
    ...{ stage, labels, blocked_by, parent, claimed_by, due, excerpt: row.excerpt, problem: row.problem },
  };
}

/** Cuts every long text and list, harder each time, until the whole fits. Each cut is marked where it was made. */
function shortened(value: unknown): string {
  for (let room = MAX_RESULT_CHARS * 0.9; room >= 100; room *= 0.7) {
    const text = JSON.stringify(value, (_key, part) => cut(part, room));
    if (text.length <= MAX_RESULT_CHARS) return text;
  }
  return JSON.stringify({ omitted: 'The result is too long for MCP. Narrow the request, or use the command line.' });
}

/** The middle goes: a task's text matters most at its start, and a log or a history at its end. */
function cut(part: unknown, room: number): unknown {
  if (typeof part === 'string' && part.length > room) {
    const kept = Math.floor(room / 2);
    return `${part.slice(0, kept)}\n[${part.length - 2 * kept} characters omitted]\n${part.slice(-kept)}`;
  }
  const kept = Math.ceil(room / 100);
  if (!Array.isArray(part) || part.length <= 2 * kept + 1) return part;
  return [...part.slice(0, kept), `[${part.length - 2 * kept} items omitted]`, ...part.slice(-kept)];
}
