import { isDrainHalt } from '../halts.ts';
import type { DrainRecord, Entry } from './record.ts';

export type Need = { task: number | null; about: string; message: string; next: string | null };

/** What a drain leaves for a person, most pressing first. */
export function attention(record: DrainRecord): Need[] {
  const { problems, tasks, left } = record;
  // Those that the drain itself cut short need only the next drain.
  const blocked = tasks.filter(({ outcome, message }) => outcome === 'blocked' && !isDrainHalt(message));
  return [
    ...earlyEnd(record),
    ...problems.map((message) => ({ task: null, about: '', message, next: null })),
    ...blocked.map((task) => needOf(task, task.message, task.next)),
    ...tasks.flatMap(riskySeam),
    ...left.flatMap((task) => (task.next ? needOf(task, task.reason, task.next) : [])),
  ];
}

export function tally({ tasks, left_count }: DrainRecord): string {
  const count = (outcome: string): number => tasks.filter((task) => task.outcome === outcome).length;
  const rest = [
    [count('running'), 'running'],
    [count('blocked'), 'blocked'],
    [count('cancelled'), 'cancelled'],
    [left_count, 'not started'],
  ];
  return [
    `${count('completed')} landed`,
    ...rest.flatMap(([amount, word]) => (amount ? `${amount} ${word}` : [])),
  ].join(', ');
}

function earlyEnd({ state, message, command, watch, tasks, left_count }: DrainRecord): Need[] {
  if (state === 'running' || state === 'finished') return [];
  const cutShort = tasks.flatMap((task) => (isDrainHalt(task.message) ? task.id : []));
  if (state === 'stopped' && cutShort.length + left_count === 0) return [];
  const kept = cutShort.length > 0 ? ` The work on task ${cutShort.join(', ')} is kept.` : '';
  const triesAgain = state === 'paused' && watch;
  return [{ task: null, about: '', message: message + kept, next: triesAgain ? null : command }];
}

function riskySeam(task: Entry): Need[] {
  const { audit, commit } = task;
  if (audit?.verdict !== 'RISKY') return [];
  const message = `Landed with a RISKY seam in ${audit.files.join(', ')}: ${audit.evidence}`;
  return [needOf(task, message, `git show ${commit?.slice(0, 12)}`)];
}

function needOf({ id, title }: Pick<Entry, 'id' | 'title'>, message: string, next: string | null): Need {
  return { task: id, about: `${id} ${title}`, message, next };
}
