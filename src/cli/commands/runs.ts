import type { OutputOf } from '../../operations/table.ts';
import { type CommandGroup, command } from '../command.ts';

const views = (): Promise<typeof import('../views/run.ts')> => import('../views/run.ts');
const launchView = async (): Promise<(output: OutputOf<'run_start'>) => string> => (await views()).launchView;
const asText =
  async (): Promise<(output: { text: string }) => string> =>
  ({ text }) =>
    text;

/** A run that is still going has not failed, unless the caller meant to see its end. */
const hasFailed = (output: OutputOf<'run_start'>): boolean =>
  'run' in output && output.run !== 'running' && !output.succeeded;
const hasNotCompleted = (output: OutputOf<'run_start'>, { detach }: { detach?: unknown }): boolean =>
  detach ? hasFailed(output) : 'run' in output && !(output.succeeded && output.status === 'completed');

const author = command({ operation: 'run_author', arguments: '<task>', view: launchView, failed: hasFailed });

export const runCommands: CommandGroup = {
  heading: 'Run a task:',
  commands: {
    run: command({ operation: 'run_start', arguments: '<task>', view: launchView, failed: hasNotCompleted }),
    author,
    start: { ...author, summary: 'The same as author' },
    review: command({
      operation: 'run_review',
      arguments: '<task>',
      view: launchView,
      failed: hasFailed,
    }),
    'product-review': command({
      operation: 'run_product_review',
      arguments: '<task>',
      view: launchView,
      failed: hasFailed,
    }),
    'review-candidate': command({
      operation: 'run_review_candidate',
      arguments: '<task>',
      view: launchView,
      failed: (output) =>
        'run' in output &&
        output.run !== 'running' &&
        output.status !== 'completed' &&
        output.status_detail !== 'gates_failed',
    }),
    submit: command({
      operation: 'task_submit',
      arguments: '<task>',
      view: launchView,
      failed: hasNotCompleted,
    }),
    stop: command({ operation: 'run_stop', arguments: '<task>', view: launchView }),
    reattach: command({ operation: 'run_reattach', arguments: '<task>', view: launchView, failed: hasFailed }),
    accept: command({ operation: 'task_accept', arguments: '<task>', view: launchView }),
    abandon: command({
      operation: 'run_abandon',
      arguments: '[task]',
      view:
        async () =>
        ({ message }) =>
          message,
    }),
  },
};

export const watchCommands: CommandGroup = {
  heading: 'See how it goes:',
  commands: {
    wait: command({
      operation: 'run_wait',
      arguments: '<task>',
      view: async () => (await views()).waitView,
      failed: (output) => 'run' in output && !output.succeeded,
    }),
    status: command({ operation: 'run_status', arguments: '<task>', view: async () => (await views()).statusView }),
    ps: command({ operation: 'run_list', json: ({ runs }) => runs, view: async () => (await views()).psView }),
    logs: command({ operation: 'run_logs', arguments: '<task>', flags: { follow: '-f, --follow' }, view: asText }),
    trace: command({ operation: 'run_trace', arguments: '<task>', view: asText }),
    verify: command({
      operation: 'task_verify',
      arguments: '<task>',
      view: async () => (await import('../views/receipt.ts')).receiptView,
      failed: ({ ok }) => !ok,
    }),
    prompt: command({ operation: 'prompt_get', arguments: '<role>', view: asText }),
    state: command({ operation: 'task_state', arguments: '<task>' }),
    phases: command({ operation: 'task_phases', arguments: '<task>' }),
    actuality: command({ operation: 'task_actuality', arguments: '<task>' }),
    admission: command({ operation: 'task_admission', arguments: '<task>' }),
  },
};
