import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { plural } from '../../core/text.ts';
import { RUNNER_FILE } from '../../runs/records/paths.ts';
import { projectSlugs } from '../../tasks/projects.ts';
import { allRows } from '../../tasks/rows.ts';
import { PROJECTS_DIR } from '../../workspace/own-files.ts';
import { withUids } from '../identity.ts';
import { MAX_FILE_BYTES, MAX_RECORDS } from '../input.ts';
import { type Kind, type Packed, packFolder } from './files.ts';

export const EXPORT_OPENING = '{"taskgate_export":';

export type Exported = { tasks: number; projects: number; warnings: string[] };

/** Passes on the backlog a line at a time: a header, the projects, then the tasks in order of number. */
export function exportBacklog(root: string, emit: (line: string) => void): Exported {
  const rows = withUids(allRows({ root }));
  const slugs = projectSlugs(root);
  const warnings: string[] = [];
  let bytes = 0;
  const write = (record: object): void => {
    const line = terminalSafe(JSON.stringify(record));
    bytes += Buffer.byteLength(line) + 1;
    emit(line);
  };
  const pack = (folder: string, kind: Kind): Packed =>
    packFolder(join(root, folder), kind, (path, reason) => warnings.push(`${folder}/${path} is left out: ${reason}.`));

  write({ taskgate_export: 1, tasks: rows.length, projects: slugs.length });
  for (const slug of slugs) write({ record: 'project', slug, files: pack(`${PROJECTS_DIR}/${slug}`, 'project') });
  for (const row of rows) {
    if (row.problem) warnings.push(`${row.slug} is exported as it is, and may not import: ${row.problem}`);
    write({ record: 'task', ...row, files: pack(row.path, 'task') });
  }
  const launched = rows.filter(({ path }) => existsSync(join(root, path, RUNNER_FILE))).length;
  if (launched > 0)
    warnings.push(
      `The reviews, receipts and runs of ${plural(launched, 'task')} are left out, so this is no backup. For one, copy the workspace.`,
    );
  if (bytes > MAX_FILE_BYTES || rows.length + slugs.length > MAX_RECORDS)
    warnings.push(
      `This export is over what \`import\` reads: ${MAX_FILE_BYTES / 2 ** 20} MiB and ${MAX_RECORDS} records.`,
    );
  return { tasks: rows.length, projects: slugs.length, warnings };
}

/** Printing removes these characters, and some readers split lines at them. Escaped, they survive both. */
function terminalSafe(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
