import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../../dist/taskgate.cjs', import.meta.url));
const WORDS = 'cart invoice search login export cache report retry schema upload billing mailer tax'.split(' ');
const AT = '2027-01-02T09:00:00+00:00';

/**
 * A git repository with one commit, which is also a workspace of `size` tasks. The oldest 60% are completed, and every
 * third waits on the task before it.
 */
export function makeBench(dir, size) {
  const [root, home, bin] = ['repo', 'home', 'bin'].map((name) => join(dir, name));
  for (const folder of [root, home, bin]) mkdirSync(folder);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n');
  // Only these programs are on the PATH, so that no row can reach an agent that is installed on this machine.
  symlinkSync(process.execPath, join(bin, 'node'));
  const found = execFileSync('sh', ['-c', 'for p in git sh env cat sleep ps bwrap socat; do command -v $p || :; done']);
  for (const path of `${found}`.trim().split('\n')) symlinkSync(path, join(bin, path.split('/').at(-1)));

  const env = { HOME: home, PATH: bin, USER: 'bench' };
  const run = (program, args) => execFileSync(program, args, { cwd: root, env, stdio: 'pipe', maxBuffer: 2 ** 30 });
  const bench = {
    ...{ size, dir, root, env, command: COMMAND },
    taskgate: (...args) => run(process.execPath, [COMMAND, ...args.map(String)]),
    sh: (script) => run('sh', ['-c', script]),
  };
  writeFileSync(join(root, 'README.md'), 'A project.\n');
  bench.sh('git init -q -b main && git add -A && git commit -qm Start');
  for (let id = 1; id < size; id++) writeTask(root, id, id <= size * 0.6);
  // Otherwise the first synced write would wait for all of the above.
  execFileSync('sync');
  bench.taskgate('add', 'The newest task');
  return bench;
}

export function folderOf(id) {
  return `${`${id}`.padStart(3, '0')}-${titleOf(id).toLowerCase().replaceAll(' ', '-')}`;
}

export function proseOf(id) {
  return Array.from({ length: 120 }, (_, index) => WORDS[(id + index * index) % WORDS.length]).join(' ');
}

export function titleOf(id) {
  return `Mend the ${WORDS[id % WORDS.length]} page after a ${WORDS[(id * 7) % 11]} failure`;
}

function writeTask(root, id, completed) {
  const dir = join(root, 'tasks', folderOf(id));
  const fields = {
    ...{ id, slug: folderOf(id), title: titleOf(id), date: '2027-01-02', status: completed ? 'completed' : 'planned' },
    ...{ projects: [], trips: [], uid: randomUUID().replaceAll('-', ''), creator: 'bench', created_at: AT },
    ...(id % 4 === 0 && { priority: ['urgent', 'high', 'low'][id % 3], labels: [WORDS[id % 5]] }),
    ...(id % 3 === 0 && { blocked_by: [id - 1] }),
    ...(completed && { completed_at: AT }),
  };
  const frontmatter = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  const prose = proseOf(id);
  const body = `# ${titleOf(id)}\n\n## Summary\n${prose}\n\n## Acceptance Criteria\n- It loads\n- It is tested\n`;
  const notes = Array.from({ length: 6 }, () => ({ at: AT, actor: 'bench', kind: 'note', text: prose.slice(0, 150) }));
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, 'task.md'), `---\n${frontmatter.join('')}---\n${body}`);
  writeFileSync(join(dir, 'plan.md'), `# Plan\n\n## Goal\n${titleOf(id)}\n\n## Steps\n`);
  writeFileSync(join(dir, 'history.jsonl'), notes.map((note) => `${JSON.stringify(note)}\n`).join(''));
}
