// Backlog.md and wood-fired-tasks on the same tasks. They are installed once, from npm, in a temporary folder.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ask, peakMebibytes, startMcp, tool, typical } from '../line-server.mjs';
import { proseOf, titleOf } from '../workspace.mjs';

const PACKAGES = ['backlog.md@1.52.0', 'wood-fired-tasks@2.6.0'];
const PEERS = join(tmpdir(), `taskgate-bench-peers-${process.getuid()}-${process.versions.modules}`);
const MODULES = join(PEERS, 'node_modules');

function install() {
  const sqlite = join(MODULES, 'better-sqlite3');
  if (existsSync(join(sqlite, 'build/Release/better_sqlite3.node'))) return;
  console.error('Installing the peers. wood-fired-tasks compiles SQLite, which takes a few minutes once.');
  mkdirSync(PEERS, { recursive: true, mode: 0o700 });
  writeFileSync(join(PEERS, 'package.json'), '{}');
  execFileSync('npm', ['install', '--ignore-scripts', ...PACKAGES], { cwd: PEERS, stdio: 'ignore' });
  execFileSync('npm', ['run', 'build-release'], { cwd: sqlite, stdio: 'ignore' });
}

/** With its git features off, which is its fastest setting. */
function writeBacklog({ dir, size, sh }) {
  install();
  const home = join(dir, 'backlog-md/backlog');
  if (existsSync(home)) return;
  mkdirSync(join(home, 'tasks'), { recursive: true });
  const config = ['project_name: bench', 'default_status: To Do', 'statuses: ["To Do", "In Progress", "Done"]'];
  const offline = ['remote_operations', 'check_active_branches', 'auto_commit'].map((key) => `${key}: false`);
  writeFileSync(join(home, 'config.yml'), `${[...config, ...offline].join('\n')}\n`);
  for (let id = 1; id <= size; id++) {
    const fields = [
      `id: TASK-${id}`,
      `title: ${titleOf(id)}`,
      `status: ${id <= size * 0.6 ? 'Done' : 'To Do'}`,
      "created_date: '2027-01-02'",
    ];
    writeFileSync(
      join(home, `tasks/task-${id} - Mend.md`),
      `---\n${fields.join('\n')}\n---\n\n## Description\n\n${proseOf(id)}\n`,
    );
  }
  sh('git init -q ../backlog-md');
}

const backlogMd = (name, args) => ({
  name: `peer Backlog.md: ${name}`,
  samples: 3,
  setup: writeBacklog,
  run({ dir, env, size }, sample) {
    const options = { cwd: join(dir, 'backlog-md'), env, stdio: 'pipe', maxBuffer: 2 ** 30 };
    execFileSync(
      process.execPath,
      [join(MODULES, 'backlog.md/cli.js'), 'task', ...args(`${size}`, sample), '--plain'],
      options,
    );
  },
});

const created = (id) => ({ title: titleOf(id), description: proseOf(id), project_id: 1, created_by: 'bench' });

function startWood({ dir, env }) {
  const own = { DATABASE_PATH: join(dir, 'wood.db'), WFT_NO_UPDATE_CHECK: '1' };
  return startMcp([join(MODULES, 'wood-fired-tasks/dist/mcp/index.js')], { cwd: dir, env: { ...env, ...own } });
}

async function fillWood(bench) {
  install();
  const isNew = !existsSync(join(bench.dir, 'wood.db'));
  await startWood(bench);
  if (!isNew) return;
  await tool('create_project', { name: 'bench' });
  for (let id = 1; id <= bench.size; id++) await tool('create_task', created(id));
}

const wood = (name, row) => ({
  name: `peer wood-fired: ${name}`,
  sizes: [10_000],
  samples: 5,
  setup: fillWood,
  ...row,
});

export default [
  backlogMd('show', (last) => ['view', last]),
  backlogMd('list', () => ['list']),
  backlogMd('set-status', (last, sample) => ['edit', last, '--status', sample % 2 ? 'In Progress' : 'To Do']),
  backlogMd('add', () => ['create', 'One more task']),
  wood('MCP start', { run: startWood }),
  wood('MCP get', { run: ({ size }) => typical(200, (index) => tool('get_task', { id: size - index })) }),
  wood('MCP list of 50', { run: () => typical(50, () => tool('list_tasks', { limit: 50 })) }),
  wood('MCP claim', {
    run: (_, sample) =>
      typical(20, (index) => tool('claim_task', { task_id: 1 + sample * 20 + index, assignee: 'bench' })),
  }),
  wood('MCP create', { run: () => typical(10, (index) => tool('create_task', created(index))) }),
  wood('sizes', {
    async figures() {
      await typical(200, () => tool('list_tasks', { limit: 50 }));
      return [
        { name: 'peer wood-fired: tools/list, KB', value: JSON.stringify(await ask('tools/list', {})).length / 1000 },
        { name: 'peer wood-fired: peak MiB', value: peakMebibytes() },
      ];
    },
  }),
];
