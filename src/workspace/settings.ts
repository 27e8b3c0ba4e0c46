import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { bytes, count, dollars, duration } from '../core/quantities.ts';
import { parse } from '../core/schema.ts';
import { withPlainSpaces } from '../core/text.ts';
import { readText } from '../store/read.ts';
import { SETTINGS_FILE } from './own-files.ts';
import type { Workspace } from './workspace.ts';

const MAX_SETTINGS_BYTES = 256 * 1024;

// YAML reads `true` and `5` as other types, but in a command or a path they are words.
const word = z.pipe(
  z.transform((value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value)),
  z.string({ error: 'expected text; put quotes around it if it holds ": "' }).check(z.trim(), z.minLength(1)),
);
const words = z.pipe(
  z.transform((value): unknown => (Array.isArray(value) ? value : [value])),
  z.array(word),
);

/** Unknown keys are refused: a misspelt limit must not read as no limit. */
function section<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.join(', ')}; the keys here are ${Object.keys(shape).join(', ')}`
        : undefined,
  });
}

const Limits = section({
  stall: z.prefault(duration(), '15m'),
  time: z.prefault(duration(), '4h'),
  tokens: z.optional(count()),
  cost_usd: z.optional(dollars()),
  memory: z.optional(bytes()),
  review_time: z.prefault(duration(), '30m'),
  review_tool_calls: z.prefault(count(), 300),
  exit_grace: z.prefault(duration(), '10s'),
  retry_delay: z.prefault(duration(), '5s'),
});

const CommandAgent = section({
  command: z.array(word, { error: 'expected a list such as [node, agent.mjs]' }).check(z.minLength(1)),
  family: z.optional(word),
});

export const Assurance = z.enum(['cross_provider', 'isolated_same_provider', 'live_acceptance_only']);

const Settings = section({
  author: z.optional(word),
  reviewer: z.optional(word),
  assurance: z.optional(Assurance),
  live_scenarios: z.prefault(words, []),
  checks: z.prefault(words, []),
  setup: z.optional(word),
  notify: z.optional(word),
  sandbox: z.prefault(z.pipe(z.string().check(z.toLowerCase()), z.enum(['required', 'none'])), 'required'),
  writable: z.prefault(words, []),
  limits: z.prefault(Limits, {}),
  agents: z.prefault(z.record(z.string(), CommandAgent), {}),
  prompts: z.prefault(section({ author: z.optional(word), reviewer: z.optional(word) }), {}),
  track: z.prefault(z.boolean(), false),
});

export type Settings = z.output<typeof Settings>;
export type Limits = Settings['limits'];
export type Assurance = z.output<typeof Assurance>;

export function readSettings({ root }: Workspace): Settings {
  const path = join(root, SETTINGS_FILE);
  const text = readText(path, MAX_SETTINGS_BYTES);
  const settings = parse(Settings, (text ? parseYaml(text, path) : undefined) ?? {}, path, 'invalid_settings');
  return { ...settings, writable: settings.writable.map((entry) => resolve(root, expandHome(entry))) };
}

function parseYaml(text: string, path: string): unknown {
  try {
    const document = parseDocument(withPlainSpaces(text));
    if (document.errors[0]) throw document.errors[0];
    // A key with nothing after it, as when its list is commented out, is not set.
    return document.toJS({ maxAliasCount: 100, reviver: (_key, value) => value ?? undefined });
  } catch (error) {
    throw new TaskgateError('invalid_settings', `${path} is not valid YAML: ${(error as Error).message.trimEnd()}`);
  }
}

function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}
