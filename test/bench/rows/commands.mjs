// The commands that have no target, to show any that grows with the backlog or stands out.
import { withAgents } from './runs.mjs';

/** The newest task has been run to its end, and the one that `open` names waits on nothing. */
function prepare(bench) {
  withAgents(100)(bench);
  bench.taskgate('run', bench.size);
  bench.taskgate('project', 'create', 'Shop');
  bench.taskgate('init');
}

const commandsFor = (done, open, sample) => ({
  ...Object.fromEntries(
    'status logs trace verify phases actuality wait history deliverables'.split(' ').map((name) => [name, [done]]),
  ),
  ...Object.fromEntries(
    'ps stats check reindex topology graph drain-status clean init whoami --help'.split(' ').map((name) => [name, []]),
  ),
  search: ['invoice', 'schema'],
  edit: [open, '--title', `Edited ${sample} times`],
  'set-title': [open, `Titled ${sample} times`],
  rename: [open, `renamed-${sample}`],
  link: [open, `https://example.com/pull/${sample}`],
  claim: ['--as', `agent-${sample}`],
  'dep add': [open, sample + 1],
  'dep remove': [open, sample + 1],
  'dep list': [open],
  'project list': [],
  'project show': ['shop'],
  'drain --dry-run': [],
  'run --dry-run': [open],
});

export default Object.keys(commandsFor(0, 0, 0)).map((command) => ({
  name: `other: ${command}`,
  sizes: [100, 10_000],
  samples: 5,
  prepare,
  args: ({ size }, sample) => [...command.split(' '), ...commandsFor(size, size - (size % 3) - 5, sample)[command]],
}));
