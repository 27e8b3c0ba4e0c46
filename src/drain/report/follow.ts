import { Alarm } from '../../core/alarm.ts';
import type { Following } from '../../runs/report/follow.ts';
import { parseObject } from '../../store/lines.ts';
import { followLines } from '../../store/stream.ts';
import { DrainEvent } from './events.ts';
import { drainFile, drainLiveness, readDrain } from './record.ts';
import { slotTable } from './slot-table.ts';

const POLL_MS = 300;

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
