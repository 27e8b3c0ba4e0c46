import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { digest } from '../core/ids.ts';
import { withFile } from '../store/read.ts';
import { hasConsent } from '../workspace/consent.ts';

/** An application as a launch fixed it. */
export const BoundApplication = z.lazy(() =>
  z.object({
    path: z.string(),
    export: z.string(),
    digest: z.string(),
    /** The hooks that it has, so that no process is started to call one that it lacks. */
    hooks: z.array(z.string()),
    evidence_ids: z.array(z.string()),
    /** The first 12 hex digits of the destination's SHA-256. */
    destination_binding: z.optional(z.string()),
  }),
);
export type BoundApplication = z.output<typeof BoundApplication>;

const MAX_BYTES = 16 * 1024 * 1024;

/** The bytes that were bound, or a refusal. They are what runs, so the file cannot be swapped after this look. */
export function boundSource(application: BoundApplication): Buffer {
  const source = readSource(application.path);
  const next = 'Restore it, name one with --application, or go on without: --application none.';
  if (!source) throw refusal(application, `is missing. ${next}`);
  if (digest(source) !== application.digest) throw refusal(application, `has changed since it was bound. ${next}`);
  if (!hasConsent(consentFor(application)))
    throw refusal(application, 'was not named by this user on this machine. If you trust it, give --application.');
  return source;
}

export function readSource(path: string): Buffer | undefined {
  return withFile(path, (fd, size) => {
    if (size <= MAX_BYTES) return readFileSync(fd);
    throw refusal({ path }, `is over the limit of ${MAX_BYTES / 2 ** 20} MiB.`);
  });
}

export function consentFor(application: Pick<BoundApplication, 'path' | 'digest'>): string {
  return `application ${application.digest} ${application.path}`;
}

export function refusal({ path }: { path: string }, problem: string): TaskgateError {
  return new TaskgateError('application_refused', `The application ${path} ${problem}`);
}
