import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { TaskgateError } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { DEFAULT_PORT, startServer } from '../http/server.ts';
import { cliContext } from './context.ts';
import { forgetTokens, keepMemorySmall } from './long-lived.ts';
import { printText, STDERR, STDOUT } from './output.ts';

const repeat = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function attachServe(command: Command): void {
  command
    .option('--port <n>', `default: ${DEFAULT_PORT}; 0 takes any that is free`, readPort)
    .option('--host <address>', 'default: 127.0.0.1; any other needs users')
    .option('--allow-host <name>', 'a further host name to answer to; also TASKGATE_ALLOWED_HOSTS (repeatable)', repeat)
    .option('--workspace <dir>', 'a workspace to serve; the first is the default (repeatable)', repeat)
    .option('--discover <dir>', 'serve the workspaces under this folder, three levels deep (repeatable)', repeat)
    .option('--open', 'open the board in a browser')
    .action(() => serve(command));
}

async function serve(command: Command): Promise<void> {
  const options = command.optsWithGlobals();
  if (options.remote !== undefined)
    throw new TaskgateError('usage_error', "serve shares this machine's files. Drop --remote.");
  const context = cliContext(options.root, ({ text }) => printText(STDERR, text));
  const stopped = once(context.signal as AbortSignal, 'abort');
  keepMemorySmall();
  const { url, token, site, close } = await startServer(options, context);
  forgetTokens();
  const link = token ? `${url}/?token=${token}` : `${url}/`;
  const names = site.workspaces().map(({ name }) => name);
  const who = token ? 'Whoever has this link can act as you.' : 'Each user needs their own token.';
  printText(
    STDERR,
    `Serving ${names.length === 1 ? names[0] : plural(names.length, 'workspace')}. ${who} Ctrl-C stops it; runs go on.`,
  );
  if (options.json) printText(STDOUT, JSON.stringify({ url, token: token ?? null, link, workspaces: names }));
  else printText(STDOUT, link);
  if (options.open) openBrowser(url + site.oneTime.to(link));
  await stopped;
  await close();
  // A change that is still under way is finished or undone by the next command, as after any kill.
  process.exit();
}

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 65535.');
}

function openBrowser(link: string): void {
  const program = process.env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open');
  spawn(program, [link], { stdio: 'ignore', detached: true })
    .on('error', () => printText(STDERR, `${program} did not start. Open the link yourself.`))
    .unref();
}
