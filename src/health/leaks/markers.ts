import { join, resolve } from 'node:path';
import { createContext, Script } from 'node:vm';
import { hasCode, TaskgateError } from '../../core/errors.ts';
import { readText } from '../../store/read.ts';
import { STATE_DIR } from '../../workspace/own-files.ts';

const VARIABLE = 'TASK_AGENT_PRIVATE_HISTORY_MARKERS';
const LENGTH = { min: 4, max: 256 };
const MAX_SEARCH_SECONDS = 2;

/** Text that must stay on this machine. `name` says where it is listed, since the text itself is never printed. */
export type Marker = { name: string; find(text: string): RegExpExecArray[] };

export function readMarkers(root: string, env: NodeJS.ProcessEnv): { path: string; markers: Marker[] } {
  const named = env[VARIABLE];
  const path = named ? resolve(named) : join(root, STATE_DIR, 'private-history-markers');
  const text = readText(path);
  if (named && text === undefined)
    throw new TaskgateError('invalid_markers', `${VARIABLE} names ${path}, which does not exist. Correct or unset it.`);
  const lines = (text ?? '').split('\n').map((line) => line.trim());
  const markers = lines.flatMap((line, index) =>
    line === '' || line.startsWith('#') ? [] : parseMarker(line, `${path}:${index + 1}`),
  );
  return { path, markers };
}

function parseMarker(line: string, name: string): Marker {
  const invalid = (why: string): TaskgateError =>
    new TaskgateError('invalid_markers', `The marker at ${name} ${why}. Correct that line.`);
  const isExpression = line.startsWith('re:');
  const body = isExpression ? line.slice(3).trim() : line;
  if (body.length < LENGTH.min || body.length > LENGTH.max)
    throw invalid(`must have ${LENGTH.min} to ${LENGTH.max} characters`);
  if (!isExpression) {
    // macOS writes an accent as a character of its own.
    const spellings = new Set([body.normalize('NFC'), body.normalize('NFD')]);
    const pattern = new RegExp(
      [...spellings].map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'),
      'gi',
    );
    return { name, find: (text) => (text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)]) };
  }
  const pattern = compile(body);
  if (!pattern) throw invalid('is not a valid regular expression');
  if (pattern.test('')) throw invalid('matches empty text');
  // Only a script's timeout can interrupt an expression that backtracks.
  const [search, scope] = [new Script('[...text.matchAll(pattern)]'), createContext({ pattern, text: '' })];
  return {
    name,
    find(text) {
      scope.text = text;
      try {
        return Array.from(search.runInContext(scope, { timeout: MAX_SEARCH_SECONDS * 1000 }));
      } catch (error) {
        if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
        throw invalid(`took over ${MAX_SEARCH_SECONDS} s on one file; bound its repeats, as in {1,40}`);
      }
    },
  };
}

/** Unicode mode refuses `\-` and `\_`, which people write; without it, `\p{L}` would silently match nothing. */
function compile(source: string): RegExp | undefined {
  try {
    return new RegExp(source, /\\[pPu]\{/.test(source) ? 'gmu' : 'gm');
  } catch {
    return undefined;
  }
}
