import { oneLine } from '../../core/text.ts';
import { formatDuration } from '../../core/time.ts';
import type { OutputOf } from '../../operations/table.ts';
import { describeFinding } from '../../review/verdict.ts';
import { dollars, groupDigits } from '../../runs/decide/budget.ts';
import type { Summary } from '../../runs/report/summary.ts';
import { type Row, table } from './table.ts';

const MAX_FILES = 10;

export function launchView(output: OutputOf<'run_start'>): string {
  if ('run' in output) return output.run === 'running' ? stillRunning(output) : summaryView(output);
  return `Nothing was started or written. It would run with:\n${table([
    ['Author', `${output.author} (${output.runner_resolution}), ${output.sandbox_mode}`],
    ['Reviewer', `${output.reviewer ?? 'none'} (${output.assurance})`],
    ['Repositories', output.repositories.join('\n') || 'none'],
    ['Checks', output.checks.join('\n') || 'none'],
  ])}`;
}

export function waitView(output: OutputOf<'run_wait'>): string {
  return 'run' in output ? launchView(output) : `Nothing blocks task ${output.id}.`;
}

export function statusView({ summary, activity, resources, progress }: OutputOf<'run_status'>): string {
  return summaryView(summary, [
    ['Doing', activity],
    ['Progress', progress && `${progress.activity}${'percent' in progress ? ` (${progress.percent}%)` : ''}`],
    ['Using', resources && describeResources(resources)],
  ]);
}

export function psView({ runs }: OutputOf<'run_list'>): string {
  const lines = runs.map(({ id, title, run, message, resources, spent }) => {
    const figures = [run, formatDuration(spent.seconds), resources && describeResources(resources)].filter(Boolean);
    return `${String(id).padStart(3, '0')}  ${oneLine(title, 70)}\n     ${oneLine(message, 70)} (${figures.join(', ')})`;
  });
  return lines.join('\n') || 'Nothing is running.';
}

function stillRunning({ id, message }: Summary): string {
  return `Task ${id} goes on in the background (${message.replace(/\.$/, '')}).\n${table([
    ['Follow it', `taskgate wait ${id}, or taskgate logs ${id} -f`],
    ['Stop it', `taskgate stop ${id}`],
  ])}`;
}

function summaryView(summary: Summary, more: Row[] = []): string {
  const { id, title, status, status_detail, message, spent, unpriced, changes, files_changed, verdict, grade } =
    summary;
  const heading = `Task ${id} ${status}${status_detail ? ` (${status_detail})` : ''}: ${title}\n${message}`;
  if (summary.run === 'never') return heading;
  const files = changes.slice(0, MAX_FILES).map(({ status, path }) => `${status} ${path}`);
  const again = (finding: string): string => (summary.repeated_finding_ids.includes(finding) ? ' [raised before]' : '');
  const noCost = unpriced.length > 0 && `not reported by ${unpriced.join(' or ')}`;
  return `${heading}\n${table([
    ['Phase', summary.run !== 'ended' && summary.phase],
    ...more,
    ['Rounds', String(summary.rounds)],
    [
      'Files changed',
      files_changed !== null && [files_changed, ...files, ...(files_changed > MAX_FILES ? ['…'] : [])].join('\n'),
    ],
    [
      'Checks',
      summary.checks
        .map(({ command, passed }) => `${passed ? 'passed' : 'FAILED'}: ${oneLine(command, 90)}`)
        .join('\n') || 'none run',
    ],
    ['Verdict', verdict ? `${verdict} (${grade}), by ${summary.reviewer}` : 'none'],
    ['Findings', summary.findings.map((finding) => oneLine(describeFinding(finding)) + again(finding.id)).join('\n')],
    ['Agent time', formatDuration(spent.seconds)],
    ['Tokens', spent.tokens === null ? 'not reported' : groupDigits(spent.tokens)],
    ['Cost', [spent.cost_usd !== null && dollars(spent.cost_usd), noCost].filter(Boolean).join('; ') || 'not reported'],
    ['Next', summary.next],
  ])}`;
}

function describeResources({ cpu_percent, memory_bytes }: { cpu_percent: number; memory_bytes: number }): string {
  return `${cpu_percent}% CPU, ${Math.round(memory_bytes / 2 ** 20)} MiB`;
}
