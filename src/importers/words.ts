import { timestamp } from '../core/time.ts';
import { type Fields, PRIORITIES, type Priority, plainWord, readDay, type Status, spelling } from '../tasks/fields.ts';

const STATUS_WORDS: Record<Status | 'parked', string[]> = {
  planned: ['planned', 'pending'],
  in_progress: ['in_progress', 'hooked', 'review', 'in_review'],
  blocked: ['blocked'],
  parked: ['backlogged', 'deferred', 'pinned', 'draft', 'on_hold'],
  completed: ['completed', 'closed'],
  cancelled: ['cancelled', 'archived', 'wont_do', 'wont_fix', 'wontfix'],
};

/** No agent here is at work on such a task, and a drain would pass over it and all that waits on it. */
export const LEFT_IN_PROGRESS = 'it is in progress, so it is not offered as work until its status is set to planned';

export function meaningOf(status: string): Status | 'parked' | undefined {
  const word = spelling(status.replace(/['\u2019]/g, ''));
  return (Object.keys(STATUS_WORDS) as (Status | 'parked')[]).find((key) => STATUS_WORDS[key].includes(word));
}

/** Work that was put aside, or whose state is unknown, is blocked: nothing starts it until a person has looked. */
export function statusOf(word: string | undefined, warnings: string[]): Pick<Fields, 'status' | 'status_detail'> {
  const meaning = word === undefined ? 'planned' : meaningOf(word);
  if (meaning === 'in_progress') warnings.push(LEFT_IN_PROGRESS);
  if (meaning && meaning !== 'parked') return { status: meaning, status_detail: null };
  if (!meaning) warnings.push(`its status "${word}" is unknown, so it is blocked`);
  return { status: 'blocked', status_detail: meaning ? plainWord(word) : `imported as "${word}"` };
}

export function priorityOf(word: string | undefined, warnings: string[]): Priority | undefined {
  const priority = PRIORITIES.find((known) => known === spelling(word));
  if (word && !priority) warnings.push(`its priority "${word}" is unknown, so it is medium`);
  return priority;
}

/** A time with no zone is UTC, as both SQLite and Backlog.md write it. */
export function timeOf(text: string | undefined, warnings: string[]): string | undefined {
  const day = dayOf(text, warnings);
  if (!day) return undefined;
  const [, clock = '00:00', zone = 'Z'] =
    /[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?/.exec(text ?? '') ?? [];
  const time = new Date(`${day}T${clock}${zone}`);
  return timestamp(Number.isNaN(time.getTime()) ? new Date(day) : time);
}

export function dayOf(text: string | undefined, warnings: string[]): string | undefined {
  const day = text && readDay(text);
  if (text && !day) warnings.push(`the date "${text}" is left out, because it is not a day such as 2027-01-31`);
  return day;
}
