import { join } from 'node:path';
import { oneLine } from '../core/text.ts';
import { readText } from '../store/read.ts';
import { replaceFile } from '../store/write.ts';
import type { TaskLocation } from '../tasks/task.ts';
import type { Round } from './rounds.ts';
import { describeFinding } from './verdict.ts';

const HEADING = '# Findings';
const REVIEWS_MARK = '<!-- Reviews, from reviews/rounds.jsonl. Everything below is rewritten after each one. -->';
const VERDICT_LINE = /^verdict:[ \t]*(\*\*)?\w+(\*\*)?[ \t]*$\n?/gim;

/** findings.md shows the author's own findings and then the reviews. No verdict is ever read from it. */
export function writeFindings(task: TaskLocation, rounds: Round[], authors: string = authorsFindings(task)): void {
  const reviews = rounds.filter(({ grade }) => grade).map(describeRound);
  const parts = [withoutReviews(authors) || HEADING];
  if (reviews.length > 0) parts.push(REVIEWS_MARK, ...reviews, `Verdict: ${rounds.at(-1)?.decision}`);
  replaceFile(join(task.dir, 'findings.md'), `${parts.join('\n\n')}\n`);
}

export function authorsFindings({ dir }: TaskLocation): string {
  return withoutReviews(readText(join(dir, 'findings.md')) ?? '');
}

export function describeRound({
  round,
  decision,
  grade,
  review_provider,
  criteria,
  findings,
  repeated_finding_ids,
}: Round): string {
  const again = (id: string): string => (repeated_finding_ids.includes(id) ? ' [raised before]' : '');
  return [
    `## Round ${round}: ${decision}${grade ? ` (${grade})` : ''}, by ${review_provider}\n`,
    ...criteria.map(({ id, status, evidence }) => `- ${id} ${status}: ${oneLine(evidence, 10_000)}`),
    ...findings.map((finding) => `- ${oneLine(describeFinding(finding), 10_000)}${again(finding.id)}`),
  ].join('\n');
}

function withoutReviews(text: string): string {
  const own = (text.split(REVIEWS_MARK)[0] ?? '').replace(VERDICT_LINE, '').trim();
  return own === HEADING ? '' : own;
}
