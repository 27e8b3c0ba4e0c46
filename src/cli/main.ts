import { CommanderError } from 'commander';
import { asTaskgateError, type ErrorKind, TaskgateError } from '../core/errors.ts';
import { runAsTaskAgent, startedAsTaskAgent } from './commands/old-names.ts';
import { cliContext } from './context.ts';
import { printJson, printText, STDERR } from './output.ts';
import { buildProgram } from './program.ts';

const EXIT_CODES: Record<ErrorKind, number> = { invalid: 2, missing: 2, conflict: 1, refused: 1, failed: 1 };

async function main(argv: string[]): Promise<void> {
  if (argv[0] === '_drain') return (await import('../drain/main.ts')).drainMain();
  if (argv[0] === '_call')
    return printJson(
      await (await import('../operations/serving/apart.ts')).callMain((root) => cliContext(root, undefined)),
    );
  try {
    if (startedAsTaskAgent()) return await runAsTaskAgent(argv);
    await (await buildProgram(argv)).parseAsync(argv, { from: 'user' });
  } catch (thrown) {
    if (thrown instanceof CommanderError && /^commander\.(help|version)/.test(thrown.code)) {
      process.exitCode = thrown.exitCode === 0 ? 0 : EXIT_CODES.invalid;
      return;
    }
    const error = thrown instanceof CommanderError ? usageError(thrown) : asTaskgateError(thrown);
    process.exitCode = EXIT_CODES[error.kind];
    if (argv.includes('--json')) printJson(error);
    printText(STDERR, `error: ${error.message}`);
  }
}

function usageError({ message }: CommanderError): TaskgateError {
  return new TaskgateError('usage_error', `${message.replace(/^error: /, '')}\nAdd --help to see the usage.`);
}

void main(process.argv.slice(2));
