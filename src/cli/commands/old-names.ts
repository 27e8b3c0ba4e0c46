import { basename } from 'node:path';
import { TaskgateError } from '../../core/errors.ts';
import { printJson, printText, STDERR } from '../output.ts';
import { buildProgram } from '../program.ts';
import { expandPrefixes, INDEX_OPTIONS, QUERY_OPTIONS, RUNNER_OPTIONS } from '../task-agent/options.ts';

export function startedAsTaskAgent(): boolean {
  return /^(task_(runner|engine)|task-agent(-engine|-tasks-index)?)$/.test(basename(process.argv[1] ?? ''));
}

/** The same operations, with the spellings, output and exit codes that task-agent's scripts rely on. */
export async function runAsTaskAgent(typed: string[]): Promise<void> {
  const name = typed.find((word, index) => !word.startsWith('-') && typed[index - 1] !== '--root') ?? '';
  const [isRunner, isQuery, isIndex] = [RUNNER_OPTIONS, QUERY_OPTIONS, INDEX_OPTIONS].map((table) => table.has(name));
  const argv = expandPrefixes(typed, RUNNER_OPTIONS.get(name) ?? QUERY_OPTIONS.get(name) ?? INDEX_OPTIONS.get(name));
  try {
    const program = isRunner ? (await import('../task-agent/runner.ts')).runnerProgram(name) : buildProgram(argv);
    await (await program).parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof TaskgateError) || !(isRunner || isQuery || isIndex)) throw error;
    // Its runner exits 2 only for what its argument parser refuses. Its index exits 2 for every error.
    const isUsage = error.code === 'usage_error' || error.message.startsWith('Invalid input');
    process.exitCode = isIndex || isUsage ? 2 : 1;
    if (argv.includes('--json')) printJson(error);
    printText(STDERR, `error: ${error.message}`);
  }
}
