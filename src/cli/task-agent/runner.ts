import { resolve } from 'node:path';
import { Command } from 'commander';
import { TaskgateError } from '../../core/errors.ts';
import type { Context } from '../../operations/operation.ts';
import { taskAt } from '../../operations/runs/find.ts';
import { callOperation, loadOperation, type OperationName, operations } from '../../operations/table.ts';
import { readBindings } from '../../review/binding.ts';
import { requireWorkspace } from '../../workspace/workspace.ts';
import type { CommandSpec } from '../command.ts';
import { runCommands, watchCommands } from '../commands/runs.ts';
import { cliContext } from '../context.ts';
import { declareFields } from '../fields.ts';
import { printJson, printText, STDERR, STDOUT, write } from '../output.ts';
import { firstLine, replyTo } from './replies.ts';

type Input = Record<string, unknown> & { task: string };
type Call = { operation: OperationName; input: Input };

/** These are named from the caller's folder. A program may also be a bare word, which is no path. */
const FILE_FIELDS = ['packet', 'assurance_config', 'review_packet'];
const PROGRAM_FIELDS = ['application', 'dev_pipeline_bin'];

const FURTHER_FLAGS: Record<string, [string, string]> = {
  run_author: ['--require-review-verdict', 'make this launch a review'],
  run_reattach: ['--poll-interval <seconds>', 'accepted; the watcher looks several times a second'],
  run_review_candidate: ['--dev-pipeline-bin <file>', 'accepted; the bound reviewer is asked directly'],
};

/** One of task_runner's commands. */
export async function runnerProgram(name: string): Promise<Command> {
  const spec = (runCommands.commands[name] ?? watchCommands.commands[name]) as CommandSpec;
  const program = new Command('task-agent')
    .option('--root <dir>', 'the workspace (default: TASK_AGENT_ROOT, else the nearest one upwards)')
    .option('--json', 'print an error as JSON too')
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  const command = program.command(name).description(operations[spec.operation].summary);
  const readInput = declareFields(command, spec, (await loadOperation(spec.operation)).input);
  const further = FURTHER_FLAGS[spec.operation];
  if (further) command.option(...further);

  command.action(async () => {
    const options = command.optsWithGlobals();
    const context = cliContext(options.root, undefined);
    const typed = withDefaults(readInput() as Input, context.cwd);
    // Tasks and repositories are named from the root, and the caller's own repository is no default.
    context.root = requireWorkspace(context).root;
    context.cwd = context.root;
    const task = taskAt(context, typed.task);
    const call = options.requireReviewVerdict ? asReview(typed, context) : { operation: spec.operation, input: typed };
    let isAnnounced = false;
    const announce = (): void => {
      if (typed.foreground && !isAnnounced) write(STDOUT, `${JSON.stringify(firstLine(task))}\n`);
      isAnnounced = true;
    };
    context.report = ({ kind, text }) => {
      announce();
      if (kind === 'event') printText(STDERR, text);
    };
    const output = await callOperation(call.operation, call.input, context).catch((error) => {
      if (typed.foreground && !isAnnounced) write(STDOUT, `${JSON.stringify({ ok: false, error: error.message })}\n`);
      throw error;
    });
    // Once the child exists, a detached launch has succeeded, however soon that child fails.
    const hasWaited = typed.foreground || name === 'review-candidate';
    if (hasWaited && spec.failed?.(output, options)) process.exitCode = 1;
    if (typed.foreground && !typed.dry_run) announce();
    else printJson(replyTo(call.operation, output, task));
  });
  return program;
}

function withDefaults(input: Input, cwd: string): Input {
  const files = Object.entries(input).flatMap(([field, value]) =>
    FILE_FIELDS.includes(field) || (PROGRAM_FIELDS.includes(field) && /\/|\.m?js/.test(String(value)))
      ? [[field, resolve(cwd, String(value))]]
      : [],
  );
  const sandbox = input.workflow === 'dev-pipeline' && { sandbox_mode: 'danger-full-access' };
  return { ...sandbox, ...input, ...Object.fromEntries(files) };
}

/** `start --require-review-verdict` is a review, and only the bound reviewer gives one. */
function asReview({ runner, sandbox_mode, workflow, operation, ...input }: Input, context: Context): Call {
  const bound = readBindings(taskAt(context, input.task)).at(-1)?.pair.reviewer_runner;
  if (bound && runner && runner !== bound)
    throw new TaskgateError('reviewer_unavailable', `The bound reviewer is ${bound}, not ${runner}. Drop --runner.`);
  const { reviewer_runner, assurance_config, ...rest } = input;
  return { operation: 'run_review', input: rest };
}
