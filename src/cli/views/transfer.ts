import { oneLine, plural } from '../../core/text.ts';
import type { OutputOf } from '../../operations/table.ts';

type Report = OutputOf<'backlog_import'>['sources'][number];

const MAX_LINES = 30;

export function importView({ dry_run, imported, unchanged, unreadable, sources }: OutputOf<'backlog_import'>): string {
  const summary = [
    `${dry_run ? 'Would import' : 'Imported'} ${plural(imported, 'task')}${unchanged > 0 ? `; ${unchanged} already here` : ''}.`,
    unreadable > 0 && `${plural(unreadable, 'record')} could not be read: correct that and import again.`,
    dry_run ? 'Nothing was written.' : imported > 0 && 'See what can start with `taskgate ready`.',
  ];
  return [...sources.map(reportView), summary.filter(Boolean).join(' ')].join('\n\n');
}

export function exportView({ file, tasks, projects }: OutputOf<'backlog_export'>): string {
  return file ? `Exported ${plural(tasks, 'task')} and ${plural(projects, 'project')} to ${file}.` : '';
}

function reportView({ format, path, tasks, projects, skipped, warnings }: Report): string {
  const [width, idWidth] = [
    widest(tasks.map(({ id }) => `${id}`)),
    widest(tasks.map(({ original_id }) => original_id)),
  ];
  const skips = (unreadable: boolean): string[] =>
    skipped.filter((skip) => skip.unreadable === unreadable).map(({ record, reason }) => `${record}: ${reason}`);
  return [
    `${format}: ${path}`,
    ...block(
      'Tasks',
      tasks.map(
        ({ id, original_id, title }) =>
          `${`${id}`.padStart(width)}  ${original_id.padEnd(idWidth)}  ${oneLine(title, 70)}`,
      ),
    ),
    ...block('Projects', projects),
    ...block('Skipped', skips(false)),
    ...block(
      'Warnings',
      warnings.map(({ record, message }) => `${record === null ? '' : `${record}: `}${message}.`),
    ),
    ...block('Unreadable', skips(true)),
  ].join('\n');
}

function block(heading: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > MAX_LINES ? [`… and ${lines.length - MAX_LINES} more, which --json lists`] : [];
  const shown = [...lines.slice(0, MAX_LINES), ...more].map(
    (line) => `    ${line.replace(/\s*\n\s*/g, ' ').slice(0, 500)}`,
  );
  return [`  ${heading} (${lines.length})`, ...shown];
}

function widest(cells: string[]): number {
  return Math.min(30, Math.max(0, ...cells.slice(0, MAX_LINES).map(({ length }) => length)));
}
