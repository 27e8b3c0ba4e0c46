import type { DrainRecord } from './record.ts';

export type Need = { task: number | null; about: string; message: string; next: string | null };

/** What a drain leaves for a person, most pressing first. */
export function attention({ state, message, problems, tasks, left }: DrainRecord): Need[] {
  const about = ({ id, title }: { id: number; title: string }): Pick<Need, 'task' | 'about'> => ({
    task: id,
    about: `${id} ${title}`,
  });
  const general = [...(state === 'paused' || state === 'failed' ? [message] : []), ...problems];
  return [
    ...general.map((text) => ({ task: null, about: '', message: text, next: null })),
    ...tasks.flatMap((task) =>
      task.outcome === 'blocked' ? { ...about(task), message: task.message, next: task.next } : [],
    ),
    ...tasks.flatMap((task) =>
      task.audit?.verdict === 'RISKY'
        ? {
            ...about(task),
            message: `Landed with a RISKY seam in ${task.audit.files.join(', ')}: ${task.audit.evidence}`,
            next: `git show ${task.commit?.slice(0, 12)}`,
          }
        : [],
    ),
    ...left.flatMap((task) => (task.next ? { ...about(task), message: task.reason, next: task.next } : [])),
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
