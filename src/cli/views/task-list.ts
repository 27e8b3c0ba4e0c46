import type { Listed } from '../../operations/backlog/outputs.ts';
import type { OutputOf } from '../../operations/table.ts';
import { projectName } from '../../tasks/project-name.ts';
import { padded, statusText } from './task.ts';

/** The three forms are task-agent's, which scripts parse. */
export function listView(
  { tasks, total, since, next_offset }: OutputOf<'task_list'>,
  options: Record<string, unknown>,
): string {
  if (options.format === 'paths') return tasks.map(({ path }) => path).join('\n');
  if (options.format === 'compact') {
    const label = `${(options.status as string[] | undefined)?.join('+') ?? 'all'}${since ? `, since ${since}, newest first` : ''}`;
    return [`# tasks: ${tasks.length} matching (${label}) of ${total} total`, ...tasks.map(compactLine)].join('\n');
  }
  const lines = tasks.map(
    (row) =>
      `${padded(row.id)}  ${row.date ?? '-'}  ${statusText(row).padEnd(28)}  ${row.path}\n      ${flat(row.title)}`,
  );
  return [...lines, ...more(next_offset)].join('\n');
}

export function readyView({ tasks, next_offset }: OutputOf<'task_ready'>): string {
  if (tasks.length === 0) return 'No task is ready. `taskgate graph` shows what the open ones wait on.';
  return [
    ...tasks.map((row) => `${padded(row.id)}  ${row.priority.padEnd(6)}  ${flat(row.title)}`),
    ...more(next_offset),
  ].join('\n');
}

export function searchView({ tasks, next_offset }: OutputOf<'task_search'>): string {
  const lines = tasks.map(
    (row) =>
      `${padded(row.id)}  ${row.status.padEnd(11)}  ${flat(row.title)}${row.excerpt && `\n      ${row.excerpt}`}`,
  );
  return [...lines, ...more(next_offset)].join('\n') || 'No task matches.';
}

function compactLine(row: Listed): string {
  const names = (mark: string, links: string[]): string =>
    links.length > 0 ? ` ${mark}${links.map(projectName).join(',')}` : '';
  return `${padded(row.id)} ${row.date ?? '-'} ${statusText(row)} ${flat(row.title)}${names('@', row.projects)}${names('~', row.trips)}`;
}

function more(offset: number | null): string[] {
  return offset === null ? [] : [`More: add --offset ${offset}.`];
}

function flat(title: string): string {
  return title.replaceAll('\n', ' ');
}
