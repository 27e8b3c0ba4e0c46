import { plural } from '../../core/text.ts';
import type { OutputOf } from '../../operations/table.ts';
import { printText, STDERR } from '../output.ts';

/** As in task-agent, the issues go to stderr. */
export function checkView({ checked, issues, notes, fixed }: OutputOf<'backlog_check'>): string {
  if (issues.length > 0) printText(STDERR, [...listed('issue', issues), `${issues.length} issue(s)`].join('\n'));
  return [
    `checked ${checked} task directories`,
    ...listed('fixed', fixed),
    ...listed('note', notes),
    ...(issues.length > 0 ? [] : ['no issues']),
  ].join('\n');
}

export function reindexView({ indexed, issues }: OutputOf<'backlog_reindex'>): string {
  printText(STDERR, listed('issue', issues).join('\n'));
  return `indexed ${indexed} tasks`;
}

export function statsView({
  by_status,
  since,
  until,
  completed,
  undated,
  rounds,
  cost_usd,
}: OutputOf<'task_stats'>): string {
  const period = `${since ? ` since ${since}` : ''}${until ? ` until ${until}` : ''}`;
  return [
    `Tasks: ${countsText(by_status)}`,
    `Completed${period}: ${completed}, in ${plural(rounds, 'review round')}, at a reported cost of $${cost_usd.toFixed(2)}`,
    ...(period && undated > 0 ? [`Not counted: ${plural(undated, 'completed task')} with no completed_at`] : []),
  ].join('\n');
}

export function countsText(counts: Record<string, number>): string {
  return (
    Object.entries(counts)
      .flatMap(([status, count]) => (count > 0 ? [`${count} ${status}`] : []))
      .join(', ') || 'none'
  );
}

function listed(kind: string, lines: string[]): string[] {
  return lines.map((line) => `  ${kind}: ${line}`);
}
