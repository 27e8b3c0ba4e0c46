import { createHash } from 'node:crypto';
import { lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError, unlessMissing } from '../core/errors.ts';
import { readJson } from '../store/read.ts';
import { eachChunk } from '../store/stream.ts';

export const DELIVERABLE_LIMITS = { files: 20, bytes: 50 * 1024 * 1024 };
export const MANIFEST = 'manifest.json';

const WORKING_FILE = /^((findings|verification|sources|trace|task|plan)\.md|(status|progress|task_contract)\.json)$/;

const Manifest = z.looseObject({ deliverables: z.array(z.string()) });

export type DeliverablesReport = { registered: string[]; total_bytes: number; errors: string[]; warnings: string[] };

export function checkDeliverables(taskDir: string, limits = DELIVERABLE_LIMITS): DeliverablesReport {
  const dir = join(taskDir, 'deliverables');
  const report: DeliverablesReport = { registered: [], total_bytes: 0, errors: [], warnings: [] };
  const present = namesIn(dir).filter((name) => name !== MANIFEST);
  try {
    const manifest = readJson(join(dir, MANIFEST), Manifest);
    if (!manifest && present.length > 0) {
      report.errors.push(`deliverables/ has files and no ${MANIFEST}. List them in it: {"deliverables": ["name"]}.`);
    }
    report.registered = manifest?.deliverables ?? [];
  } catch (error) {
    if (!(error instanceof TaskgateError)) throw error;
    report.errors.push(error.message);
  }

  for (const [index, name] of report.registered.entries()) {
    const isBare = name.trim() !== '' && name === basename(name) && !/^\.\.?$|\0/.test(name);
    const stats = isBare ? lstatSync(join(dir, name), { throwIfNoEntry: false }) : undefined;
    const fault = [
      !isBare && 'is not a bare file name',
      report.registered.indexOf(name) < index && 'is listed twice',
      !stats && 'is missing',
      !stats?.isFile() && 'is not a regular file',
      !stats?.size && 'is empty',
    ].find(Boolean);
    if (fault) report.errors.push(`The deliverable "${name}" ${fault}.`);
    else report.total_bytes += stats?.size ?? 0;
    if (WORKING_FILE.test(name)) report.warnings.push(`"${name}" is a working file, not a result.`);
  }
  if (report.registered.length > limits.files) report.errors.push(`There are more than ${limits.files} deliverables.`);
  if (report.total_bytes > limits.bytes) report.errors.push(`The deliverables exceed ${limits.bytes} bytes.`);
  for (const name of present)
    if (!report.registered.includes(name)) report.warnings.push(`"${name}" is not registered.`);
  return report;
}

/** Covers the names and bytes of the deliverables, and `more`. Null if there is nothing to cover. */
export function deliverablesDigest(taskDir: string, more: string): string | null {
  const dir = join(taskDir, 'deliverables');
  const files = namesIn(dir).filter((name) => lstatSync(join(dir, name)).isFile());
  if (files.length === 0 && more === '') return null;
  const hash = createHash('sha256').update(more);
  for (const name of files) {
    hash.update(`\0${name}\0`);
    eachChunk(join(dir, name), (chunk) => hash.update(chunk));
  }
  return `sha256:${hash.digest('hex')}`;
}

function namesIn(dir: string): string[] {
  return (unlessMissing(() => readdirSync(dir)) ?? []).filter((name) => !name.startsWith('.')).sort();
}
