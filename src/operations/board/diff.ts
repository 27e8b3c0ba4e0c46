import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { changesBetween, hasObject, writePatch } from '../../git/diff.ts';
import type { Repository } from '../../git/repository.ts';
import { type Round, readRounds } from '../../review/rounds.ts';
import { Finding } from '../../review/verdict.ts';
import { followLines } from '../../store/stream.ts';
import { task } from '../backlog/inputs.ts';
import { defineOperation } from '../operation.ts';
import { taskAt } from '../runs/find.ts';
import { type Candidate, candidatesOf } from './candidate.ts';

/** Each file has a limit of its own, so that one generated file cannot crowd out the rest. */
export const DIFF_LIMITS = { files: 300, fileChars: 100_000, chars: 1_000_000, scannedBytes: 64 * 1024 * 1024 };

const Patches = z.object({
  files: z.array(z.object({ patch: z.string(), cut: z.boolean() })),
  /** Some files are left out. */
  truncated: z.boolean(),
});
type Patches = z.output<typeof Patches>;

export const diff = defineOperation({
  input: z.strictObject({ task }),
  output: z.object({
    repositories: z.array(
      z.extend(Patches, { path: z.string(), from: z.string(), to: z.string(), stored: z.boolean() }),
    ),
    /** The last round's. `moved` says that the file may have changed since, so the line cannot be trusted. */
    findings: z.array(z.extend(Finding, { moved: z.boolean() })),
  }),
  run(input, context) {
    const task = taskAt(context, input.task);
    const candidates = candidatesOf(task);
    const round = readRounds(task).at(-1);
    const tests = round?.findings.length ? candidates.map((each, index) => changedSince(round, index, each)) : [];
    return {
      repositories: candidates.map(({ name, store, from, to }) => ({
        path: name,
        from,
        to,
        stored: store !== undefined,
        ...(store ? patchesOf(store, from, to) : { files: [], truncated: false }),
      })),
      findings: (round?.findings ?? []).map((each) => ({ ...each, moved: tests.some((test) => test(each.file)) })),
    };
  },
});

function changedSince({ subject }: Round, index: number, { store, to }: Candidate): (file: string | null) => boolean {
  const reviewed = subject?.trees[index] ?? '';
  if (!store || !/^[0-9a-f]+$/.test(reviewed) || !hasObject(store, reviewed)) return () => true;
  const changes = changesBetween(store, reviewed, to);
  return (file) => changes.some(({ path }) => path === file || file?.endsWith(`/${path}`));
}

function patchesOf(repository: Repository, from: string, to: string): Patches {
  const scratch = mkdtempSync(join(tmpdir(), 'taskgate-'));
  try {
    const path = join(scratch, 'patch');
    writePatch(repository, from, to, path);
    return splitPatch(path);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function splitPatch(path: string): Patches {
  const files: Patches['files'] = [];
  let chars = 0;
  let isFull = false;
  followLines(path, (line) => {
    if (line.startsWith('diff --git ')) {
      isFull ||= files.length >= DIFF_LIMITS.files || chars >= DIFF_LIMITS.chars;
      if (!isFull) files.push({ patch: '', cut: false });
    }
    const file = files.at(-1);
    if (!file || file.cut || isFull) return;
    file.cut = file.patch.length + line.length > DIFF_LIMITS.fileChars;
    if (file.cut) return;
    file.patch += `${line}\n`;
    chars += line.length;
  }).advance(DIFF_LIMITS.scannedBytes);
  return { files, truncated: isFull || statSync(path).size > DIFF_LIMITS.scannedBytes };
}
