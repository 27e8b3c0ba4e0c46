import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { folderOf } from '../workspace.mjs';

/** An open task that waits on nothing. */
const free = ({ size }) => size - (size % 3) - 5;
const editByHand = ({ root }) => appendFileSync(join(root, 'tasks', folderOf(5), 'task.md'), 'One more line.\n');

export default [
  { name: 'show', target: 1.5, args: (bench) => ['show', free(bench)] },
  {
    ...{ name: 'show, after an add', target: 1.5, fresh: true },
    before: (bench) => void bench.taskgate('add', 'One more task'),
    args: ({ size }, sample) => ['show', size + sample + 1],
  },
  { name: 'list --json, after a hand edit', target: [1.6, 1.8, 5], before: editByHand, args: ['list', '--json'] },
  { name: 'ready, after a hand edit', target: [1.6, 1.8, 5], before: editByHand, args: ['ready'] },
  {
    name: 'list with no cache',
    target: [2.8, 9, 50],
    samples: 5,
    before: ({ root }) => rmSync(join(root, '.state'), { recursive: true, force: true }),
    args: ['list', '--json'],
  },
  {
    name: 'set-status',
    target: 1.8,
    args: (bench, sample) => ['set-status', free(bench), sample % 2 ? 'blocked' : 'planned'],
  },
  {
    name: 'set-status completed',
    target: 1.8,
    after: (bench) => bench.taskgate('set-status', free(bench), 'planned'),
    args: (bench) => ['set-status', free(bench), 'completed'],
  },
  {
    name: 'claim',
    target: 1.8,
    args: (bench) => ['claim', free(bench), '--as', 'bench'],
    after: (bench) => bench.taskgate('release', free(bench)),
  },
  { name: 'note', target: 1.8, args: (bench) => ['note', free(bench), 'Tried the obvious fix.'] },
  { name: 'add', target: [1.8, 2, 3], args: ['add', 'One more task', 'Its summary.'] },
];
