import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const source = ({ dir }) => join(dir, 'issues.jsonl');
const importInto = (bench, name) => ['--root', join(bench.dir, name), 'import', source(bench)];

/** As many beads issues as the workspace has tasks. Every third waits on the one before it. */
function writeSource(bench) {
  const issues = Array.from({ length: bench.size }, (_, index) => ({
    ...{
      id: `bd-${index}`,
      title: `Mend page ${index}`,
      description: 'word '.repeat(120),
      status: 'open',
      priority: 2,
    },
    dependencies: index % 3 === 1 ? [{ depends_on_id: `bd-${index - 1}`, type: 'blocks' }] : [],
  }));
  writeFileSync(source(bench), issues.map((issue) => `${JSON.stringify(issue)}\n`).join(''));
}

export default [
  {
    name: 'import',
    samples: 1,
    setup: writeSource,
    before(bench, sample) {
      mkdirSync(join(bench.dir, `imported-${sample}`));
      execFileSync('sync');
    },
    args: (bench, sample) => importInto(bench, `imported-${sample}`),
  },
  {
    name: 'import, a second time',
    samples: 3,
    setup(bench) {
      writeSource(bench);
      mkdirSync(join(bench.dir, 'imported-before'));
      bench.taskgate(...importInto(bench, 'imported-before'));
    },
    args: (bench) => importInto(bench, 'imported-before'),
  },
  { name: 'export', samples: 3, args: ['export'] },
];
