import { oneLine } from '../../core/text.ts';
import { formatDuration } from '../../core/time.ts';
import { tally } from '../../drain/report/attention.ts';
import { slotTable } from '../../drain/report/slot-table.ts';
import type { Drain } from '../../operations/drain/outputs.ts';
import type { OutputOf } from '../../operations/table.ts';
import { describeSpent } from '../../runs/decide/budget.ts';
import { table } from './table.ts';

const MAX_LISTED = 20;

export function startView(output: OutputOf<'drain_start'>): string {
  if ('state' in output) return drainView(output);
  const { repository, branch, concurrency, author, reviewer, checks, waves, held } = output;
  const plan = table([
    ['Agents', `author ${author}, reviewer ${reviewer ?? 'none'}`],
    ['Checks', checks.join('\n') || "none but the tasks' own"],
    ...waves.map((wave, index): [string, string] => [
      `Wave ${index + 1}`,
      wave.map(({ id, title }) => `${id} ${oneLine(title, 80)}`).join('\n'),
    ]),
    ['Tasks', waves.length === 0 && 'none can start'],
    ['Not taken', held.map(({ id, title, reason }) => `${id} ${oneLine(title, 50)}: ${oneLine(reason)}`).join('\n')],
  ]);
  return `Nothing was started or written. It would land on ${branch} of ${repository}, ${concurrency} at a time.\n${plan}`;
}

export function drainsView({ drains }: OutputOf<'drain_status'>): string {
  return drains.map(drainView).join('\n\n') || 'No drain has run here. Start one with `taskgate drain`.';
}

export function decomposeView({ parent, tasks }: OutputOf<'task_decompose'>): string {
  const lines = tasks.map(
    ({ id, title, blocked_by }) =>
      `  ${id} ${title}${blocked_by.length > 0 ? ` (after ${blocked_by.join(', ')})` : ''}`,
  );
  return [`Task ${parent} now has these subtasks:`, ...lines, 'Look them over, then run `taskgate drain`.'].join('\n');
}

export function cleanView({ checkouts }: OutputOf<'checkouts_clean'>): string {
  const size = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  const lines = checkouts.map(
    ({ task, path, bytes, action, reason }) =>
      `${size(bytes).padStart(12)}  task ${task ?? '?'}, ${action.replace('_', ' ')}: ${reason}\n${' '.repeat(14)}${path}`,
  );
  const freed = checkouts.reduce((sum, { bytes, action }) => sum + (action === 'removed' ? bytes : 0), 0);
  return (
    [...lines, ...(freed > 0 ? [`Reclaimed ${size(freed)}.`] : [])].join('\n') ||
    'This workspace has no private checkouts.'
  );
}

function drainView(drain: Drain): string {
  const { id, branch, liveness, message, spent, started_ms, ended_ms, needs_person, left, page } = drain;
  const needs = needs_person.map(
    (need) =>
      `${need.about && `${oneLine(need.about, 50)}: `}${oneLine(need.message, 300)}${need.next ? `\n  ${need.next}` : ''}`,
  );
  const waiting = left.flatMap((task) =>
    task.next ? [] : `${task.id} ${oneLine(task.title, 50)}: ${oneLine(task.reason)}`,
  );
  const capped = (lines: string[]): string =>
    [...lines.slice(0, MAX_LISTED), ...(lines.length > MAX_LISTED ? ['…'] : [])].join('\n');
  if (liveness === 'alive') {
    return `Drain ${id} goes on in the background, into ${branch}. ${message}\n${slotTable(drain)}\n${table([
      ['Needs you', capped(needs)],
      ['Follow it', 'taskgate drain-status -f'],
      ['Stop it', 'taskgate drain-stop'],
    ])}`;
  }
  const isToldBelow = needs_person.some((need) => need.task === null && need.message.startsWith(message));
  return `Drain ${id} into ${branch}: ${tally(drain)}.${isToldBelow ? '' : ` ${message}`}\n${table([
    ['Needs you', capped(needs)],
    ['Not started', capped(waiting)],
    ['Took', ended_ms !== null && formatDuration((ended_ms - started_ms) / 1000)],
    ['Agents spent', describeSpent(spent)],
    ['Report', page],
  ])}`;
}
