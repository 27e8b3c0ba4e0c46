import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { asTaskgateError, TaskgateError, unlessMissing } from '../../core/errors.ts';
import { isWithin } from '../../git/repository.ts';
import { readText } from '../../store/read.ts';
import { updateFileNow } from '../../store/update.ts';
import { makeDirectory } from '../../store/write.ts';

/** One file that setting up may have to write. `plan` writes nothing, and gives the write if one is due. */
export type Step = { path: string; plan(): (() => void) | undefined };

export type Outcome = { created: string[]; updated: string[]; skipped: string[] };

/** A file that cannot be changed safely is skipped, with the reason, and holds up no other. */
export function takeSteps(root: string, steps: Step[], { dryRun = false } = {}): Outcome {
  const outcome: Outcome = { created: [], updated: [], skipped: [] };
  for (const { path, plan } of steps) {
    try {
      const write = plan();
      if (!write) continue;
      const list = isPresent(resolve(root, path)) ? outcome.updated : outcome.created;
      if (!dryRun) write();
      list.push(path);
    } catch (error) {
      const { message } = asTaskgateError(error);
      if (!outcome.skipped.includes(message)) outcome.skipped.push(message);
    }
  }
  return outcome;
}

/** A file that is the user's from the moment it exists. */
export function starterFile(root: string, path: string, text: string): Step {
  return { path, plan: () => (isPresent(join(root, path)) ? undefined : planEdit(placeOf(root, path), () => text)) };
}

export function editedFile(root: string, path: string, edit: Edit): Step {
  return { path, plan: () => planEdit(placeOf(root, path), edit) };
}

/** Gets the file as it is saved, and a function that gives new text the file's own line ends. */
export type Edit = (text: string, withLineEnds: (added: string) => string) => string;

export function planEdit(path: string, edit: Edit): (() => void) | undefined {
  const edited = (): string | undefined => {
    const text = readText(path) === undefined ? '' : readFileSync(path, 'utf8');
    const result = edit(text, (added) => (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added));
    return result === text ? undefined : result;
  };
  if (edited() === undefined) return undefined;
  return () => {
    makeDirectory(dirname(path));
    updateFileNow(path, edited);
  };
}

export function appended(addition: string): Edit {
  return (text, withLineEnds) => {
    const gap = text.endsWith('\n') ? '\n' : '\n\n';
    return text + withLineEnds(text.trim() ? gap + addition : addition);
  };
}

/** Where a path really is. A cloned repository's link must not lead a write to the user's other files. */
export function placeOf(root: string, path: string): string {
  const real = realPlace(join(root, path));
  if (isWithin(root, real)) return real;
  throw new TaskgateError('invalid_file', `${path} leads out of the workspace, to ${real}. Make it a file of its own.`);
}

function realPlace(path: string): string {
  const real = unlessMissing(() => realpathSync.native(path));
  if (real) return real;
  if (isPresent(path)) throw new TaskgateError('invalid_file', `${path} is a link that leads nowhere. Remove it.`);
  return join(realPlace(dirname(path)), basename(path));
}

export function isPresent(path: string): boolean {
  return !!unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}
