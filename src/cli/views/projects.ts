import type { OutputOf } from '../../operations/table.ts';
import { countsText } from './backlog-reports.ts';

export function projectView({ title, status, workflow, path, tasks, summary }: OutputOf<'project_get'>): string {
  const facts = [
    `Status    ${status}`,
    workflow && `Workflow  ${workflow}`,
    `Tasks     ${countsText(tasks)}`,
    `File      ${path}`,
  ];
  return [title, facts.filter(Boolean).join('\n'), summary].filter(Boolean).join('\n\n');
}

export function projectsView(projects: OutputOf<'project_list'>): string {
  const width = Math.max(0, ...projects.map(({ slug }) => slug.length));
  const lines = projects.map(
    ({ slug, status, title, tasks }) =>
      `${slug.padEnd(width)}  ${status.padEnd(8)}  ${title}  (tasks: ${countsText(tasks)})`,
  );
  return lines.join('\n') || 'No projects. Make one with `taskgate project create "A title"`.';
}
