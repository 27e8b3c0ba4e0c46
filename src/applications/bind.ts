import { lstatSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { readHolds } from '../admission/ledger.ts';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { digest } from '../core/ids.ts';
import { ancestors, findRepository, type Repository } from '../git/repository.ts';
import { hasConsent, recordConsent } from '../workspace/consent.ts';
import { type BoundApplication, consentFor, readSource, refusal } from './bound.ts';
import { callHost } from './host.ts';

const Description = z.object({
  api_version: z.literal(1),
  hooks: z.array(z.string()),
  evidence_ids: z.prefault(z.array(z.string().check(z.trim(), z.minLength(1))), []),
});

/** Where the task's unfinished work lies, and when its agents and checks ran. */
export type Exposure = { repositories: Repository[]; runs: { started_ms: number; finished_ms?: number }[] };

/** Finds the file that the user named, and fixes its content. It runs none of it. */
export function locateApplication(spec: string, cwd: string, exposure: Exposure): BoundApplication {
  const [, file, name = 'default'] = /^(.+\.m?js)(?::([\w$]+))?$/s.exec(spec) ?? [];
  if (!file) {
    throw new TaskgateError(
      'validation_error',
      `--application takes a JavaScript module, as ./file.mjs:export, and not "${spec}". To port a Python adapter, see docs/applications.md.`,
    );
  }
  const named = resolve(cwd, file);
  const path = unlessMissing(() => realpathSync.native(named));
  const source = path && readSource(path);
  if (!source) throw refusal({ path: named }, 'does not exist. Check the path.');
  const application = { path, export: name, digest: digest(source), hooks: [], evidence_ids: [] };
  // Scripts name the application at every step, which must not bind what an author has since made of it.
  if (!hasConsent(consentFor(application)) && [named, path].some((place) => mayBeAuthored(place, exposure))) {
    throw refusal(
      { path: named },
      'is new or has changed, and an author may have written it. Restore it; or read it, copy it to a place outside the repositories and name the copy.',
    );
  }
  return application;
}

/** Loads it for the first time, to learn which hooks it has. */
export function bindApplication(located: BoundApplication): BoundApplication {
  recordConsent(consentFor(located));
  const { hooks, evidence_ids } = callHost(located, undefined, { destination: null }, Description);
  if (hooks.includes('prepare_completion') !== evidence_ids.length > 0)
    throw refusal(located, 'must have both prepare_completion and completion_preparation_evidence_ids, or neither.');
  return { ...located, hooks, evidence_ids: [...new Set(evidence_ids)] };
}

/** The change time is the one that no program can set. */
function mayBeAuthored(path: string, { repositories, runs }: Exposure): boolean {
  const changed = lstatSync(path).ctimeMs;
  const isUnreviewed = (repository: Repository): boolean =>
    repositories.some(({ common_dir }) => common_dir === repository.common_dir) || readHolds(repository).length > 0;
  return (
    runs.some(({ started_ms, finished_ms = Infinity }) => started_ms <= changed && changed <= finished_ms) ||
    ancestors(dirname(path))
      .flatMap((dir) => findRepository(dir) ?? [])
      .some(isUnreviewed)
  );
}
