import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import type { Product } from './product.ts';
import { type Criterion, type Finding, Verdict } from './verdict.ts';

export const Grade = z.enum(['PASS', 'FAIL', 'PARTIAL', 'NOT_VERIFIED']);
export type Grade = z.output<typeof Grade>;

export type Graded = {
  decision: 'approved' | 'rework';
  grade: Grade;
  criteria: Criterion[];
  findings: Finding[];
  product?: Product;
};

/** An answer that decides nothing, and what to tell the reviewer when asking again. */
export type Unusable = { problem: string };

/** Turns a reviewer's answer into a decision. The result is never better than what the reviewer said. */
export function gradeAnswer(
  answer: unknown,
  ids: string[],
  confirms: (evidence: string) => boolean,
): Graded | Unusable {
  const verdict = readVerdict(answer);
  if ('problem' in verdict) return verdict;
  const answered = verdict.criteria.map(({ id }) => id);
  if (answered.toSorted().join() !== ids.toSorted().join()) {
    return {
      problem: `The answer must judge each of ${ids.join(', ')} once, and it has: ${answered.join(', ') || 'none'}.`,
    };
  }

  const confirmed = new Set(verdict.criteria.filter(({ evidence }) => confirms(evidence)));
  const criteria = verdict.criteria.map((criterion): Criterion => {
    const unsupported = criterion.status === 'PASS' && !confirmed.has(criterion);
    return unsupported ? { ...criterion, status: 'NOT_VERIFIED' } : criterion;
  });
  const graded = { grade: gradeOf(criteria), criteria, findings: verdict.findings };
  const blocking = verdict.findings.filter(({ severity }) => severity === 'blocking');

  if (graded.grade === 'FAIL' || blocking.length > 0) {
    const cites = ({ file, line, summary }: Finding): boolean => confirms(`${file}:${line ?? 1}\n${summary}`);
    if (confirmed.size > 0 || blocking.some(cites)) return { decision: 'rework', ...graded };
    return { problem: `Nothing in the answer cites ${CITATIONS}.` };
  }
  if (graded.grade !== 'PASS') {
    const open = criteria.filter(({ status }) => status !== 'PASS').map(({ id }) => id);
    if (verdict.verdict === 'rework' && confirmed.size > 0) return { decision: 'rework', ...graded };
    return { problem: `${open.join(', ')} is not verified. Evidence must cite ${CITATIONS}.` };
  }
  if (verdict.verdict === 'approved') return { decision: 'approved', ...graded };
  return {
    problem:
      'The verdict is rework, but every criterion passes and no finding is blocking. ' +
      'Minor findings do not justify rework: approve, or name what blocks.',
  };
}

const CITATIONS = 'a file:line in the candidate, a commit, or a command that was run';

function readVerdict(answer: unknown): Verdict | Unusable {
  if (answer === undefined) return { problem: 'There was no verdict in the required JSON form.' };
  try {
    return parse(Verdict, answer, 'The verdict is malformed');
  } catch (error) {
    if (error instanceof TaskgateError) return { problem: error.message.slice(0, 1000) };
    throw error;
  }
}

function gradeOf(criteria: Criterion[]): Grade {
  const statuses = new Set(criteria.map(({ status }) => status));
  if (statuses.has('FAIL')) return 'FAIL';
  if (!statuses.has('PASS')) return 'NOT_VERIFIED';
  return statuses.has('NOT_VERIFIED') ? 'PARTIAL' : 'PASS';
}
