import type { VNode } from 'preact';
import { Store, useStore } from '../data/store.ts';

const clock = new Store(Date.now());
setInterval(() => clock.set(Date.now()), 1000);

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const;

/** How long ago, counting on by itself. */
export function Ago({ at, suffix = ' ago' }: { at: string | number; suffix?: string }): VNode | null {
  const now = useNow();
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return null;
  const seconds = Math.max(1, (now - date.getTime()) / 1000);
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? UNITS[3];
  return (
    <time dateTime={date.toISOString()} title={date.toString()}>
      {`${Math.floor(seconds / length)}${unit}${suffix}`}
    </time>
  );
}

export function useNow(): number {
  return useStore(clock);
}
