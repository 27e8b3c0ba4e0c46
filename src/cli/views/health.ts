import { plural } from '../../core/text.ts';
import type { Findings } from '../../health/finding.ts';
import { ALLOW_FILE } from '../../health/leaks/allowances.ts';
import type { View } from '../command.ts';
import { printText, STDERR } from '../output.ts';

const MAX_SHOWN = 50;
const IN_HISTORY = ['secret', 'private_marker', 'sensitive_file', 'local_artifact'];

export const healthView: View<'workspace_health'> = (report) => {
  printFindings(report, 'The workspace needs attention:');
  const success = `Healthy: ${plural(report.tasks, 'task')}.`;
  return [...report.fixed.map((text) => `Fixed: ${text}.`), ...(report.ok ? [success] : [])].join('\n');
};

export const pushView: View<'push_check'> = (report) => {
  const { ok, remote, url, commits, files, problems } = report;
  const target = remote === url ? url : `${remote} (${url})`;
  printFindings(report, `Do not push this to ${target}:`);
  if (problems.some(({ kind, message }) => IN_HISTORY.includes(kind) && message.includes('commit')))
    printText(STDERR, 'A later commit takes nothing out of history: use `git commit --amend` or `git rebase -i`.');
  return ok ? `Fit to push to ${target}: ${plural(commits, 'commit')}, ${plural(files, 'file')}.` : '';
};

export const deliverablesView: View<'task_deliverables'> = ({ ok, registered, total_bytes, errors, warnings }) => {
  printText(STDERR, errors.map((error) => `FAIL: ${error}`).join('\n'));
  const success = `${plural(registered.length, 'deliverable')}, ${plural(total_bytes, 'byte')}: all in order.`;
  return [...warnings.map((warning) => `WARN: ${warning}`), ...(ok ? [success] : [])].join('\n');
};

function printFindings({ problems, notices }: Findings, heading: string): void {
  const lines = notices.map((notice) => `NOTICE: ${notice}`);
  if (problems.length > 0) lines.push(heading);
  for (const { message, allow } of problems.slice(0, MAX_SHOWN)) {
    lines.push(
      `  ERROR: ${message}`,
      ...(allow ? [`    If that is a false alarm, add this line to ${ALLOW_FILE}: ${allow}`] : []),
    );
  }
  if (problems.length > 0)
    lines.push(`${plural(problems.length, 'problem')}${problems.length > MAX_SHOWN ? '; --json lists them all' : ''}.`);
  printText(STDERR, lines.join('\n'));
}
