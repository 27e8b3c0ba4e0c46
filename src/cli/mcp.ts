import { type Command, Option } from 'commander';
import { TOOL_SETS } from '../mcp/tools.ts';
import { parseRemote } from '../remote/remote.ts';
import { cliContext } from './context.ts';
import { forgetTokens, keepMemorySmall } from './long-lived.ts';

export function attachMcp(command: Command): void {
  command.addOption(new Option('--tools <set>', 'which tools to list').choices(TOOL_SETS).default('default'));
  command.action(async () => {
    const { tools, root, remote } = command.optsWithGlobals();
    const context = cliContext(root, undefined);
    const address = remote ?? (context.env.TASKGATE_URL || undefined);
    const { serveOverStdio } = await import('../mcp/stdio.ts');
    serveOverStdio(tools, context, address === undefined ? undefined : parseRemote(address, context.env));
    forgetTokens();
    keepMemorySmall();
  });
}
