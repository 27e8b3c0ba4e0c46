import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { oneLine, printable } from '../../core/text.ts';
import { formatDuration, timestamp } from '../../core/time.ts';
import { findRepository } from '../../git/repository.ts';
import { addSpent, describeSpent, dollars } from '../../runs/decide/budget.ts';
import { appendLine } from '../../store/lines.ts';
import { readTail } from '../../store/read.ts';
import { replaceFile } from '../../store/write.ts';
import { literal } from '../../workspace/ignore.ts';
import { STATE_DIR } from '../../workspace/own-files.ts';
import { attention, type Need, tally } from './attention.ts';
import type { DrainRecord, Entry } from './record.ts';

const PAGE = 'LOOP-RUN.md';
const SIGNATURE = '<!-- Written by taskgate drain, which will replace it. -->\n';

/** At the top of the workspace, unless the user has a file of that name there. */
export function pagePath(root: string): string {
  const path = join(root, PAGE);
  return !existsSync(path) || readTail(path, 4096).text.includes(SIGNATURE) ? path : join(root, STATE_DIR, PAGE);
}

/** One page for the morning, covering drains that ran side by side. */
export function writePage(root: string, drains: DrainRecord[]): void {
  const path = pagePath(root);
  if (!existsSync(path)) hideFromGit(path);
  const tasks = drains.flatMap((drain) => drain.tasks);
  const needs = drains.flatMap(attention);
  const waiting = (drains.at(-1)?.left ?? []).filter(({ id, next }) => !next && !tasks.some((task) => task.id === id));
  const spent = drains.map((drain) => drain.spent).reduce((sum, more) => addSpent(sum, more));
  const parts = [
    '# Drain',
    ...drains.toSorted((a, b) => a.started_ms - b.started_ms).map(describeDrain),
    `Agents spent ${describeSpent(spent)}.`,
    '## Needs a person',
    needs.map(needLine).join('\n') || 'Nothing.',
    ...(tasks.length > 0 ? ['## Tasks', [HEADER, ...tasks.map(row)].join('\n')] : []),
    ...(waiting.length > 0 ? ['## Not started', waiting.map(waitingLine).join('\n')] : []),
    SIGNATURE,
  ];
  replaceFile(path, parts.join('\n\n'));
}

function needLine({ about, message, next }: Need): string {
  return `- ${about && `**${text(about)}** `}${text(message, 700)}${next ? ` Next: ${code(next)}` : ''}`;
}

function waitingLine({ id, title, reason }: DrainRecord['left'][number]): string {
  return `- **${id} ${text(title)}** ${text(reason)}`;
}

const HEADER =
  '| Task | Outcome | Rounds | Verdict | Audit | Commit | Time | Cost |\n|---|---|---|---|---|---|---|---|';

function row({ id, title, outcome, detail, rounds, verdict, audit, commit, branch, spent }: Entry): string {
  const cells = [
    `${id} ${text(title, 80)}`,
    detail ? `${outcome} (${detail})` : outcome,
    rounds,
    verdict,
    audit?.verdict,
    commit ? `\`${commit.slice(0, 12)}\`` : branch && `on \`${branch}\``,
    formatDuration(spent.seconds),
    spent.cost_usd === null ? 'not reported' : dollars(spent.cost_usd),
  ];
  return `| ${cells.map((cell) => cell ?? '-').join(' | ')} |`;
}

function describeDrain(drain: DrainRecord): string {
  const { repository, branch, started_ms, ended_ms, message } = drain;
  const when = ended_ms ? `took ${formatDuration((ended_ms - started_ms) / 1000)}` : `last seen at work ${timestamp()}`;
  return `${text(branch)} of ${text(repository)}, from ${timestamp(new Date(started_ms))}, ${when}. ${text(message, 700)} ${tally(drain)}.`;
}

/** Words from tasks and agents must not become links, images, markup or further cells. */
function text(words: string, width?: number): string {
  return printable(oneLine(words, width)).replace(/[\\`*[\]<>|&]/g, '\\$&');
}

/** A check inside a command may itself hold backticks. */
function code(command: string): string {
  const longest = Math.max(0, ...(command.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${printable(command).replaceAll('\n', ' ')}${fence}`;
}

function hideFromGit(path: string): void {
  const repository = findRepository(dirname(path));
  if (!repository) return;
  const exclude = join(repository.common_dir, 'info/exclude');
  const folder = literal(join('/', relative(repository.worktree, dirname(path)), '/'));
  const patterns = `${folder}${PAGE}\n${folder}.${PAGE}.draft-*`;
  if (!readTail(exclude, Infinity).text.includes(patterns)) appendLine(exclude, patterns);
}
