import { createHash } from 'node:crypto';
import { callOperation } from '../../src/operations/table.ts';
import { scratch } from '../support/scratch.ts';

/** Random-looking text, made at run time so that this repository holds no secret. */
export function noise(length: number, seed = '') {
  const blocks = Array.from({ length: 20 }, (_, index) =>
    createHash('sha512').update(`${seed}${index}`).digest('base64'),
  );
  return `a1${blocks.join('').replace(/\W/g, '')}`.slice(0, length);
}

export const token = (seed = '') => `ghp_${noise(36, seed)}`;

/** A repository whose first commit is on its remote. */
export function pushable(files: Record<string, string> = { 'README.md': 'A project.\n' }) {
  const box = scratch();
  const repo = box.repository('repo', files);
  repo.sh('git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -qu origin main');
  const call = (name, input = {}, env = {}) => callOperation(name, input, { cwd: repo.dir, env, actor: 'tester' });
  const check = (input = {}, env = {}) => call('push_check', input, env);
  return {
    ...repo,
    box,
    call,
    check,
    commit(files: Record<string, string | Buffer>, message = 'A change') {
      repo.write(files);
      repo.git('add', '-f', '--', ...Object.keys(files));
      repo.git('commit', '-q', '--allow-empty', '-m', message);
    },
    kinds: async (input = {}, env = {}) => (await check(input, env)).problems.map(({ kind }) => kind),
    /** What git gives its hook for a ref that the remote lacks. */
    asNew: (ref: string, to = ref) => ({
      name: 'origin',
      url: repo.git('remote', 'get-url', 'origin'),
      updates: `${ref} ${repo.git('rev-parse', ref)} ${to} ${'0'.repeat(40)}\n`,
    }),
  };
}
