export const STATUSES = ['planned', 'in_progress', 'blocked', 'completed', 'cancelled'] as const;
export const PRIORITIES = ['urgent', 'high', 'medium', 'low'] as const;
export const OWNER_TYPES = ['human', 'agent'] as const;

export type Status = (typeof STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];

/** The frontmatter keys that Taskgate reads. Any other key is kept as it is. */
export type Fields = {
  title: string;
  date: string | null;
  /** `unknown` stands for a word that is none of the statuses. */
  status: Status | 'unknown';
  status_detail: string | null;
  stage: string | null;
  uid: string | null;
  request_id: string | null;
  imported_from: string | null;
  projects: string[];
  trips: string[];
  type: string | null;
  priority: Priority;
  labels: string[];
  assignee: string | null;
  owner_type: (typeof OWNER_TYPES)[number] | null;
  next_action: string | null;
  due: string | null;
  estimate: string | null;
  blocked_by: number[];
  parent: number | null;
  discovered_from: number | null;
  checks: string[];
  /** Absolute; stored relative to the root where they lie inside it. */
  repos: string[];
  claimed_by: string | null;
  creator: string | null;
  created_at: string | null;
  completed_at: string | null;
};

/** A reader returns undefined for a value that it cannot understand. */
type Kind<Value> = { empty: Value; expected: string; read(value: unknown): Value | undefined };

const text: Kind<string | null> = {
  empty: null,
  expected: 'text',
  read: (value) => (Array.isArray(value) ? words(value)?.join(', ') || null : word(value)),
};
const list: Kind<string[]> = { empty: [], expected: 'a list of text; quote an item that holds ": "', read: words };
const day: Kind<string | null> = { empty: null, expected: 'a date such as 2027-01-31', read: readDay };
const task: Kind<number | null> = { empty: null, expected: 'a task number', read: taskNumber };

const SYNONYMS: Record<string, string> = {
  ...{ todo: 'planned', to_do: 'planned', open: 'planned', inprogress: 'in_progress', doing: 'in_progress' },
  ...{ done: 'completed', complete: 'completed', canceled: 'cancelled', critical: 'urgent', normal: 'medium' },
  ...{ p0: 'urgent', p1: 'high', p2: 'medium', p3: 'low', p4: 'low', person: 'human' },
};

export const KINDS: { [Key in keyof Fields]: Kind<Fields[Key]> } = {
  title: { ...text, empty: '', read: (value) => text.read(value) ?? undefined },
  date: day,
  status: choice(STATUSES, 'unknown'),
  status_detail: text,
  stage: { ...text, read: (value) => word(value) && plainWord(value) },
  uid: text,
  request_id: text,
  imported_from: text,
  projects: list,
  trips: list,
  type: text,
  priority: choice(PRIORITIES, 'medium'),
  labels: { ...list, read: (value) => words(typeof value === 'string' ? value.split(',') : value) },
  assignee: text,
  owner_type: choice(OWNER_TYPES, null),
  next_action: text,
  due: day,
  estimate: text,
  blocked_by: { empty: [], expected: 'task numbers such as [3, 4]', read: taskNumbers },
  parent: task,
  discovered_from: task,
  checks: list,
  repos: list,
  claimed_by: text,
  creator: text,
  created_at: text,
  completed_at: text,
};

export const EMPTY_FIELDS = Object.fromEntries(Object.entries(KINDS).map(([key, { empty }]) => [key, empty])) as Fields;

export function isOpen(status: Fields['status']): boolean {
  return status !== 'completed' && status !== 'cancelled';
}

/** `In Progress`, `in-progress` and `doing` are all `in_progress`. */
export function spelling(value: unknown): string {
  const plain = plainWord(value);
  return Object.hasOwn(SYNONYMS, plain) ? (SYNONYMS[plain] as string) : plain;
}

/** Only year-first dates are read, because 01/02/2027 is two different days. */
export function readDay(value: unknown): string | undefined {
  const [, year, month = '', date = ''] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T ])/.exec(String(value).trim()) ?? [];
  const real = year && new Date(Date.UTC(+year, +month - 1, +date)).getUTCMonth() === +month - 1;
  return real ? `${year}-${month.padStart(2, '0')}-${date.padStart(2, '0')}` : undefined;
}

/** The user's local day. */
export function localDay(date: Date = new Date()): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** From `12`, `"012"`, `#12` or a folder's name. */
export function taskNumber(value: unknown): number | undefined {
  const digits = /^(?:#|tasks\/)?(\d{1,15})(?:-[^,\s]*)?$/.exec(String(value).trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function taskNumbers(value: unknown): number[] | undefined {
  const numbers = words(value)?.flatMap((item) =>
    item
      .split(/[,;\s]+/)
      .filter(Boolean)
      .map(taskNumber),
  );
  return numbers?.every((number) => number !== undefined) ? [...new Set(numbers)] : undefined;
}

function choice<Value extends string, Empty>(values: readonly Value[], empty: Empty): Kind<Value | Empty> {
  return {
    empty,
    expected: `one of ${values.join(', ')}`,
    read: (value) => values.find((v) => v === value) ?? values.find((v) => v === spelling(value)),
  };
}

function word(value: unknown): string | null | undefined {
  if (value === null) return null;
  return typeof value === 'object' ? undefined : String(value).trim() || null;
}

function words(value: unknown): string[] | undefined {
  const items = (Array.isArray(value) ? value : [value]).map(word).filter((item) => item !== null);
  return items.every((item) => item !== undefined) ? items : undefined;
}

export function plainWord(value: unknown): string {
  return String(value)
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/\.$/, '')
    .replace(/[\s-]+/g, '_');
}
