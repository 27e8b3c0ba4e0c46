import { oneLine } from '../../core/text.ts';
import { formatDuration } from '../../core/time.ts';
import { describeSpent } from '../../runs/decide/budget.ts';
import { tally } from './attention.ts';
import type { DrainRecord, Entry } from './record.ts';

const MAX_QUEUED = 12;

/** A running drain at a glance: each slot, the queues and the spend. */
export function slotTable(record: DrainRecord): string {
  const { tasks, concurrency, queue, landing_queue, spent, budget, started_ms } = record;
  const running = tasks.filter(({ outcome }) => outcome === 'running');
  const slotCount = Math.max(concurrency, ...running.map((task) => slotOf(task) ?? 0));
  const slots = Array.from({ length: slotCount }, (_, index) => {
    const task = running.find((other) => slotOf(other) === index + 1);
    return ` ${index + 1}  ${task ? taskLine(task) : 'free'}`;
  });
  return [
    ...slots,
    ...running.filter((task) => !slotOf(task)).map((task) => ` -  ${taskLine(task)}`),
    ...queueLine('Queue:', queue),
    ...queueLine('Landing:', landing_queue),
    `${since(started_ms)} · ${tally(record)} · spent ${describeSpent(spent)}${allowance(budget)}`,
  ].join('\n');
}

function slotOf({ spans }: Entry): number | undefined {
  const span = spans.at(-1);
  return span?.to === null ? span.slot : undefined;
}

/** The title comes last, since letters of double width would push any later column out of line. */
function taskLine({ id, title, message, spans }: Entry): string {
  const age = since(spans[0]?.from ?? Date.now());
  return `${`#${id}`.padEnd(5)} ${age.padStart(7)}  ${oneLine(message, 32).padEnd(32)}  ${oneLine(title, 60)}`;
}

function queueLine(label: string, ids: number[]): string[] {
  if (ids.length === 0) return [];
  const shown = ids.slice(0, MAX_QUEUED).map((id) => `#${id}`);
  return [`${label} ${shown.join(' ')}${ids.length > MAX_QUEUED ? ' …' : ''}`];
}

function allowance({ time, tokens, cost_usd }: DrainRecord['budget']): string {
  const parts = [time && formatDuration(time), tokens && `${tokens} tokens`, cost_usd && `$${cost_usd}`].filter(
    Boolean,
  );
  return parts.length > 0 ? ` of ${parts.join(', ')}` : '';
}

function since(ms: number): string {
  return formatDuration(Math.floor((Date.now() - ms) / 1000));
}
