import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import type * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import { withPlainSpaces } from '../core/text.ts';
import { isAbsent, readText } from '../store/read.ts';
import { readCache, versionOf, writeCache } from './cache.ts';
import { SETTINGS_FILE, STATE_DIR } from './own-files.ts';
import { SettingsFile } from './settings-schema.ts';
import type { Workspace } from './workspace.ts';

export { Assurance } from './settings-schema.ts';

export type Settings = z.output<typeof SettingsFile>;
export type Limits = Settings['limits'];

const MAX_SETTINGS_BYTES = 256 * 1024;

export function readSettings({ root }: Workspace): Settings {
  const path = join(root, SETTINGS_FILE);
  const settings = parse(SettingsFile, writtenSettings(root) ?? {}, path, 'invalid_settings');
  return { ...settings, writable: settings.writable.map((entry) => resolve(root, expandHome(entry))) };
}

/** For queries, which would spend a tenth of their time on building the schema only to learn its defaults. */
export function readChecks(workspace: Workspace): string[] {
  return isAbsent(join(workspace.root, SETTINGS_FILE)) ? [] : readSettings(workspace).checks;
}

/** Cached, because loading the YAML parser takes longer than most queries. */
function writtenSettings(root: string): unknown {
  const path = join(root, SETTINGS_FILE);
  const version = versionOf(path);
  let json = version ? readCache(root, 'settings', `${version}`) : undefined;
  if (json === undefined) {
    const text = readText(path, MAX_SETTINGS_BYTES);
    json = text ? yamlAsJson(text, path) : 'null';
    // A dry run leaves no folder behind for this alone.
    if (version && !isAbsent(join(root, STATE_DIR))) writeCache(root, 'settings', `${version}`, json);
  }
  // A key with nothing after it, as when its list is commented out, is not set.
  return JSON.parse(json, (_key, value) => value ?? undefined);
}

function yamlAsJson(text: string, path: string): string {
  try {
    const document = parseDocument(withPlainSpaces(text));
    if (document.errors[0]) throw document.errors[0];
    // JSON would turn an infinite limit into none that is set.
    return JSON.stringify(document.toJS({ maxAliasCount: 100 }), (_key, value) =>
      typeof value === 'number' && !Number.isFinite(value) ? `${value}` : value,
    );
  } catch (error) {
    throw new TaskgateError('invalid_settings', `${path} is not valid YAML: ${(error as Error).message.trimEnd()}`);
  }
}

function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}
