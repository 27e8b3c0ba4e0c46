import { type CommandGroup, command } from '../command.ts';

const views = (): Promise<typeof import('../views/drain.ts')> => import('../views/drain.ts');
const runViews = (): Promise<typeof import('../views/run.ts')> => import('../views/run.ts');

export const drainCommands: CommandGroup = {
  heading: 'Work the whole backlog:',
  commands: {
    drain: command({
      operation: 'drain_start',
      view: async () => (await views()).startView,
      failed: (output, { detach }) =>
        'state' in output && !output.succeeded && !(detach && output.liveness === 'alive'),
    }),
    demo: command({
      operation: 'demo',
      view: async () => (await views()).startView,
      failed: (output) => 'state' in output && !output.succeeded,
    }),
    'drain-status': command({
      operation: 'drain_status',
      flags: { follow: '-f, --follow' },
      view: async () => (await views()).drainsView,
    }),
    'drain-stop': command({
      operation: 'drain_stop',
      arguments: '[drain]',
      view: async () => (await views()).drainsView,
    }),
    'drain-set': command({
      operation: 'drain_set',
      arguments: '[drain]',
      view:
        async () =>
        ({ drains }) =>
          drains.map(({ id, concurrency }) => `Drain ${id} now runs ${concurrency} at a time.`).join('\n'),
    }),
    land: command({
      operation: 'task_land',
      arguments: '<task>',
      view: async () => (await runViews()).launchView,
      failed: ({ status, run }, { detach }) => status !== 'completed' && !(detach && run === 'running'),
    }),
    reject: command({
      operation: 'task_reject',
      arguments: '<task> <reason>',
      view: async () => (await runViews()).launchView,
    }),
    decompose: command({
      operation: 'task_decompose',
      arguments: '<task>',
      view: async () => (await views()).decomposeView,
    }),
    clean: command({ operation: 'checkouts_clean', view: async () => (await views()).cleanView }),
  },
};
