import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderOf } from '../workspace.mjs';

const source = (file) =>
  Array.from(
    { length: 40 },
    (_, line) => `export const price${line} = (item) => item.cost * ${file} + ${line};\n`,
  ).join('');

/** The files come in commits of fifty, with a private marker to look for. */
const push = (files, target) => ({
  name: `pre-push of ${files} file${files > 1 ? 's' : ''}`,
  target,
  sizes: [100],
  fresh: true,
  setup({ root, sh }) {
    sh('git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -q origin main');
    mkdirSync(join(root, '.state'), { recursive: true });
    writeFileSync(join(root, '.state/private-history-markers'), 'Project Nightjar\n');
    for (let file = 1; file <= files; file++) {
      writeFileSync(join(root, `price-${file}.js`), source(file));
      if (file % 50 === 0 || file === files) sh('git add -A && git commit -qm Prices');
    }
  },
  args: ['pre-push'],
});

export default [
  {
    name: 'health, after a hand edit',
    target: [3.2, 3.6, 7],
    fresh: true,
    setup: (bench) => void bench.taskgate('init'),
    before: ({ root }) => appendFileSync(join(root, 'tasks', folderOf(5), 'task.md'), 'One more line.\n'),
    args: ['health'],
  },
  push(1, 2),
  push(100, 2.5),
  push(1000, 4.5),
];
