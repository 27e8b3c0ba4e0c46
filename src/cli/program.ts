import { Command, Option } from 'commander';
import type { Operation } from '../operations/operation.ts';
import { callOperation, operations } from '../operations/table.ts';
import type { CommandSpec } from './command.ts';
import { commandGroups } from './commands/index.ts';
import { cliContext } from './context.ts';
import { declareFields } from './fields.ts';
import { printJson, printText, STDOUT } from './output.ts';
import { clearProgress, showProgress } from './progress.ts';

/** Builds the program for one call. Only a command whose name was typed has its operation loaded. */
export async function buildProgram(argv: string[]): Promise<Command> {
  const program = new Command('taskgate')
    .description('Hand a backlog to coding agents and walk away.')
    .version(TASKGATE_VERSION)
    .option('--root <dir>', 'the workspace (default: TASK_AGENT_ROOT, else the nearest one upwards)')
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
  return program;
}

function commandWord(argv: string[]): string | undefined {
  const words = argv.filter((word, index) => !word.startsWith('-') && argv[index - 1] !== '--root');
  return words[0] === 'help' ? words[1] : words[0];
}

function subcommand(parent: Command, word: string, heading: string, words: string[]): Command {
  const command = parent.commands.find((known) => known.name() === word) ?? parent.command(word).helpGroup(heading);
  // A command that only groups others is described by their names.
  if (word !== words.at(-1)) command.description([command.description(), words.at(-1)].filter(Boolean).join(' | '));
  return command;
}

async function attach(command: Command, spec: CommandSpec): Promise<void> {
  const operation: Operation = await operations[spec.operation].load();
  const readInput = declareFields(command, spec, operation.input);
  for (const [flag, description] of Object.entries(spec.viewFlags ?? {})) command.option(flag, description);
  if (spec.formats)
    command.addOption(new Option('--format <form>', 'how to print it').choices([...spec.formats, 'json']));

  command.action(async () => {
    const options = command.optsWithGlobals();
    const context = cliContext(options.root, showProgress);
    if (!options.json) context.stream = (text) => printText(STDOUT, text);
    const output = await callOperation(spec.operation, readInput(), context).finally(clearProgress);
    if (spec.failed?.(output, options)) process.exitCode = 1;
    if (options.json || options.format === 'json' || !spec.view) printJson(spec.json ? spec.json(output) : output);
    else printText(STDOUT, (await spec.view())(output, options));
  });
}
