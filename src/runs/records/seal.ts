import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { RECEIPTS_FILE } from '../../completion/receipt.ts';
import { unlessMissing } from '../../core/errors.ts';
import { ADMISSIONS_FILE } from '../../review/binding.ts';
import { ROUNDS_FILE } from '../../review/rounds.ts';
import { readRecords } from '../../store/lines.ts';
import { replaceFile, syncDirectory } from '../../store/write.ts';
import { PHASES_FILE } from '../../tasks/phases.ts';
import type { TaskLocation } from '../../tasks/task.ts';
import { STATE_DIR } from '../../workspace/own-files.ts';
import { Started } from './journal.ts';
import { JOURNAL_FILE } from './paths.ts';

const SEALED = [ADMISSIONS_FILE, ROUNDS_FILE, RECEIPTS_FILE, PHASES_FILE, JOURNAL_FILE];

/** The records as they stood when an unconfined run began. Nothing may change them until it ends. */
const Seal = z.object({ run: Started, files: z.record(z.string(), z.nullable(z.string())) });
export type Seal = z.output<typeof Seal>;

export function sealRecords(task: TaskLocation, run: Started): Seal {
  const seal = { run, files: Object.fromEntries(SEALED.map((name) => [name, contentOf(join(task.dir, name))])) };
  replaceFile(sealPath(task), JSON.stringify(seal));
  return seal;
}

export function readSeal(task: TaskLocation): Seal | undefined {
  return readRecords(sealPath(task), Seal)[0];
}

/** Puts back each record that was forged or deleted, and names them. */
export function restoreRecords(task: TaskLocation, { files }: Seal): string[] {
  const altered = SEALED.filter((name) => contentOf(join(task.dir, name)) !== files[name]);
  for (const name of altered) {
    const [path, content] = [join(task.dir, name), files[name]];
    rmSync(path, { recursive: true, force: true });
    if (typeof content === 'string') replaceFile(path, Buffer.from(content, 'latin1'));
  }
  return altered;
}

/** The owner's own write during a sealed run. It names what had been tampered with until then. */
export function writeUnderSeal(task: TaskLocation, seal: Seal | undefined, write: () => void): string[] {
  const altered = seal ? restoreRecords(task, seal) : [];
  write();
  // The run goes on meanwhile, so nothing is read back but the one sealed file that the owner writes.
  if (seal) {
    seal.files[PHASES_FILE] = contentOf(join(task.dir, PHASES_FILE));
    replaceFile(sealPath(task), JSON.stringify(seal));
  }
  return altered;
}

/** Synced, because a seal that came back after a power cut would undo the records written since. */
export function removeSeal(task: TaskLocation): void {
  rmSync(sealPath(task), { force: true });
  unlessMissing(() => syncDirectory(join(sealPath(task), '..')));
}

function sealPath({ root, id }: TaskLocation): string {
  return join(root, STATE_DIR, 'seals', `${id}.json`);
}

function contentOf(path: string): string | null {
  const stats = unlessMissing(() => lstatSync(path));
  if (!stats) return null;
  return stats.isFile() ? readFileSync(path, 'latin1') : 'not a file';
}
