import { Command, Option } from 'commander';
import type { Context } from '../operations/operation.ts';
import { callOperation, loadOperation, type OperationName, type OutputOf, operations } from '../operations/table.ts';
import type { CommandSpec } from './command.ts';
import { commandGroups } from './commands/index.ts';
import { servers } from './commands/servers.ts';
import { cliContext } from './context.ts';
import { declareFields, inFlagTerms } from './fields.ts';
import { printJson, printText, STDERR, STDOUT } from './output.ts';
import { clearProgress, showProgress } from './progress.ts';

/** Builds the program for one call. Only a command whose name was typed has its operation loaded. */
export async function buildProgram(argv: string[]): Promise<Command> {
  const program = new Command('taskgate')
    .description('Hand a backlog to coding agents and walk away.')
    .version(TASKGATE_VERSION)
    .option('--root <dir>', 'the workspace (default: TASK_AGENT_ROOT, else the nearest one upwards)')
    .option('--remote <url>', 'use the backlog of that server (default: TASKGATE_URL), with TASKGATE_TOKEN')
    .option('--json', 'print the result, or the error, as JSON')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  const all = commandGroups.flatMap(({ heading, commands }) =>
    Object.entries(commands).map(([name, spec]) => ({ words: name.split(' '), heading, spec })),
  );
  const typed = commandWord(argv);
  const named = all.filter(({ words, spec }) => [words[0], ...(spec.aliases ?? [])].includes(typed));
  for (const { words, heading, spec } of named.length > 0 ? named : all) {
    const command = words.reduce((parent, word) => subcommand(parent, word, heading, words), program);
    command.description(spec.summary ?? operations[spec.operation].summary).aliases(spec.aliases ?? []);
    if (named.length > 0) await attach(command, spec);
  }
  for (const [name, { heading, summary, attach }] of named.length > 0 ? [] : Object.entries(servers)) {
    const command = program.command(name).helpGroup(heading).description(summary);
    if (name === typed) await attach(command);
  }
  return program;
}

function commandWord(argv: string[]): string | undefined {
  const words = argv.filter((word, index) => !word.startsWith('-') && !/^--(root|remote)$/.test(argv[index - 1] ?? ''));
  return words[0] === 'help' ? words[1] : words[0];
}

function subcommand(parent: Command, word: string, heading: string, words: string[]): Command {
  const command = parent.commands.find((known) => known.name() === word) ?? parent.command(word);
  if (!parent.parent && !command.helpGroup()) command.helpGroup(heading);
  // A command that only groups others is described by their names.
  if (word !== words.at(-1)) command.description([command.description(), words.at(-1)].filter(Boolean).join(' | '));
  return command;
}

async function attach(command: Command, spec: CommandSpec): Promise<void> {
  const operation = await loadOperation(spec.operation);
  const readInput = declareFields(command, spec, operation.input);
  for (const [flag, description] of Object.entries(spec.viewFlags ?? {})) command.option(flag, description);
  if (spec.formats)
    command.addOption(new Option('--format <form>', 'how to print it').choices([...spec.formats, 'json']));

  command.action(async () => {
    const options = command.optsWithGlobals();
    const context = cliContext(options.root, showProgress);
    if (!options.json) context.stream = (text) => printText(STDOUT, text);
    // For `pre-push`, --remote names one of git's remotes and no server.
    const own = 'remote' in operation.input.shape ? { remote: options.remote } : undefined;
    const server = own ? undefined : options.remote;
    const input = { ...readInput(), ...own };
    const output = await call(spec.operation, input, context, server)
      .catch((error) => Promise.reject(options.json ? error : inFlagTerms(error, command, spec)))
      .finally(clearProgress);
    printText(STDERR, spec.hint?.(input) || '');
    if (spec.failed?.(output, options)) process.exitCode = 1;
    if (options.json || options.format === 'json' || !spec.view)
      printJson(spec.json ? spec.json(output) : output, spec.oneLine);
    else printText(STDOUT, (await spec.view())(output, options));
  });
}

async function call(
  name: OperationName,
  input: object,
  context: Context,
  remote: string | undefined,
): Promise<OutputOf<OperationName>> {
  if (remote === undefined && !context.env.TASKGATE_URL) return callOperation(name, input, context);
  const { callFromTerminal } = await import('../remote/command.ts');
  return (await callFromTerminal(remote, name, { ...input }, context)) as OutputOf<OperationName>;
}
