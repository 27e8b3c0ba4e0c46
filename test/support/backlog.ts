import { readdirSync } from 'node:fs';
import { callOperation } from '../../src/operations/table.ts';
import { scratch } from './scratch.ts';

/** A repository whose operations are called in this process. */
export function backlog(files: Record<string, string | Buffer> = {}) {
  const area = scratch();
  const repo = area.repository('repo', { 'taskgate.yaml': '', ...files });
  const reports: string[] = [];
  const call = (name, input = {}, actor = 'tester') =>
    callOperation(name, input, { cwd: repo.dir, env: {}, actor, report: ({ text }) => reports.push(text) });
  const file = (id: number, name = 'task.md') =>
    `tasks/${readdirSync(repo.path('tasks')).find((folder) => Number.parseInt(folder, 10) === id)}/${name}`;
  return {
    ...repo,
    area,
    root: repo.dir,
    reports,
    call,
    file,
    add: (title: string, fields = {}) => call('task_create', { title, ...fields }),
    get: (task) => call('task_get', { task }),
    ids: async (name, input = {}) => (await call(name, input)).tasks.map(({ id }) => id),
    setStatus: (task, status, more = {}) => call('task_set_status', { task, status, ...more }),
    /** The error code of a call, or `ok`. */
    outcome: (name, input, actor?) =>
      call(name, input, actor).then(
        () => 'ok',
        (error) => error.code,
      ),
    editByHand: (id: number, from: string | RegExp, to: string) =>
      repo.write({ [file(id)]: repo.read(file(id)).replace(from, to) }),
  };
}

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

/** The record that an author has been bound to a task, whose work no reviewer has seen. */
export const BOUND_AUTHOR = JSON.stringify({
  admission_id: 'a1',
  evaluated_at: '2027-01-02T09:00:00+00:00',
  decision: 'admitted',
  classification: { work_class: 'material' },
  pair: { author_runner: 'codex', author_family: 'Codex', reviewer_runner: 'claude', reviewer_family: 'Claude' },
});
