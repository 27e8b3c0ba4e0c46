import { parse as parseToml } from 'smol-toml';
import * as z from 'zod/mini';
import { TaskgateError } from '../../core/errors.ts';
import { parseObject } from '../../store/lines.ts';
import { appended, editedFile, type Step } from './step.ts';

const CODEX_CONFIG = '.codex/config.toml';
const CODEX_SERVER = '[mcp_servers.taskgate]\ncommand = "taskgate"\nargs = ["mcp"]\n';

const Servers = z.optional(z.record(z.string(), z.unknown()));

/** These files are committed, so they name the command and no path. A server already called taskgate is kept. */
export function mcpSteps(root: string): Step[] {
  return [
    jsonServer(root, '.mcp.json', ['mcp']),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills it in, and may start the server elsewhere
    jsonServer(root, '.cursor/mcp.json', ['mcp', '--root', '${workspaceFolder}']),
    editedFile(root, CODEX_CONFIG, (text, withLineEnds) => {
      if (hasCodexServer(text)) return text;
      const edited = appended(CODEX_SERVER)(text, withLineEnds);
      if (hasCodexServer(edited)) return edited;
      throw byHand(CODEX_CONFIG, 'is not valid TOML, or has mcp_servers as an inline table');
    }),
  ];
}

function jsonServer(root: string, path: string, args: string[]): Step {
  return editedFile(root, path, (text, withLineEnds) => {
    const config = text.trim() ? parseObject(text) : {};
    const servers = Servers.safeParse(config?.mcpServers);
    if (!config || !servers.success) throw byHand(path, 'is not plain JSON with an object of mcpServers');
    if (servers.data?.taskgate) return text;
    const mcpServers = { ...servers.data, taskgate: { command: 'taskgate', args } };
    return withLineEnds(`${JSON.stringify({ ...config, mcpServers }, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`);
  });
}

function hasCodexServer(text: string): boolean {
  try {
    return !!Servers.parse(parseToml(text.trimStart()).mcp_servers)?.taskgate;
  } catch {
    return false;
  }
}

function byHand(path: string, fault: string): TaskgateError {
  const fix = 'Correct it and run `taskgate init` again, or add a server that runs `taskgate mcp` yourself.';
  return new TaskgateError('invalid_file', `${path} ${fault}. ${fix}`);
}
