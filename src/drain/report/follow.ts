import { Alarm } from '../../core/alarm.ts';
import { oneLine } from '../../core/text.ts';
import { formatDuration } from '../../core/time.ts';
import { describeSpent } from '../../runs/decide/budget.ts';
import type { Following } from '../../runs/report/follow.ts';
import { parseObject } from '../../store/lines.ts';
import { followLines } from '../../store/stream.ts';
import { tally } from './attention.ts';
import { DrainEvent } from './events.ts';
import { type DrainRecord, drainFile, drainLiveness, readDrain } from './record.ts';

const POLL_MS = 300;
const MAX_QUEUED = 12;

/** Tells a drain's events, and keeps its table current, until it ends or the caller leaves. */
export async function followDrain(
  root: string,
  id: string,
  { say, showStatus, signal, ended }: Pick<Following, 'say' | 'showStatus' | 'signal' | 'ended'>,
): Promise<void> {
  const alarm = new Alarm();
  ended?.then(alarm.ring, alarm.ring);
  signal?.addEventListener('abort', alarm.ring);
  const events = followLines(drainFile(root, id, 'events'), (line) => {
    const event = DrainEvent.safeParse(parseObject(line)).data;
    if (event && event.event !== 'drain_ended') say(event.message);
  });
  for (;;) {
    const record = readDrain(root, id);
    events.advance();
    if (!record || drainLiveness(record) !== 'alive' || signal?.aborted) return;
    showStatus?.(slotTable(record));
    await alarm.sleep(POLL_MS);
  }
}

export function slotTable(record: DrainRecord): string {
  const { tasks, concurrency, queue, landing_queue, spent, budget, started_ms } = record;
  const now = Date.now();
  const running = tasks.filter(({ outcome }) => outcome === 'running');
  const rows = running.map(({ id, title, message, spans }) => {
    const span = spans.at(-1);
    const slot = span?.to === null ? span.slot : undefined;
    const since = formatDuration(Math.floor((now - (spans[0]?.from ?? now)) / 1000));
    return {
      slot,
      // The title comes last, since letters of double width would push any later column out of line.
      text: `${`#${id}`.padEnd(5)} ${since.padStart(7)}  ${oneLine(message, 32).padEnd(32)}  ${oneLine(title, 60)}`,
    };
  });
  const count = Math.max(concurrency, ...rows.map(({ slot }) => slot ?? 0));
  const slots = Array.from(
    { length: count },
    (_, index) => ` ${index + 1}  ${rows.find(({ slot }) => slot === index + 1)?.text ?? 'free'}`,
  );
  const ids = (label: string, list: number[]): string[] =>
    list.length > 0
      ? [
          `${label} ${list
            .slice(0, MAX_QUEUED)
            .map((id) => `#${id}`)
            .join(' ')}${list.length > MAX_QUEUED ? ' …' : ''}`,
        ]
      : [];
  const allowed = [
    budget.time && formatDuration(budget.time),
    budget.tokens && `${budget.tokens} tokens`,
    budget.cost_usd && `$${budget.cost_usd}`,
  ].filter(Boolean);
  return [
    ...slots,
    ...rows.flatMap(({ slot, text }) => (slot ? [] : ` -  ${text}`)),
    ...ids('Queue:', queue),
    ...ids('Landing:', landing_queue),
    `${formatDuration(Math.floor((now - started_ms) / 1000))} · ${tally(record)} · spent ${describeSpent(spent)}${allowed.length > 0 ? ` of ${allowed.join(', ')}` : ''}`,
  ].join('\n');
}
