import * as z from 'zod/mini';
import { oneLine } from '../../core/text.ts';
import { git } from '../../git/git.ts';
import { evidenceChecker } from '../../review/evidence.ts';
import type { Work } from '../../runs/decide/observe.ts';
import { fenced, joinParts, list, section } from '../../runs/prompts/shared.ts';
import type { Landing } from '../../runs/records/isolation.ts';
import { consult } from '../../runs/watch/consult.ts';
import type { Owner } from '../../runs/watch/owner.ts';
import { trace } from '../../tasks/trace.ts';
import { placesOf } from '../places.ts';
import guidance from './auditor.md';

const MAX_FILES = 100;
const MAX_DIFF_CHARACTERS = 60_000;
/** Not one that is part of a `file:line`. */
const COMMIT_IDS = /\b[0-9a-f]{7,64}\b(?![\w./-]*:\d)/g;

const Answer = z.object({ verdict: z.enum(['SAFE', 'RISKY', 'BROKEN']), evidence: z.string() });

/** Has the reviewer grade the seam of a clean merge, and records the grade. Whatever cannot be shown safe is RISKY. */
export async function auditSeam(
  owner: Owner,
  work: Work,
  { tree, shared, since }: NonNullable<Landing['carried']>,
): Promise<void> {
  const { checkout, base } = placesOf(owner.launch);
  const files = shared.slice(0, MAX_FILES);
  const show = (...args: string[]): string => {
    const diff = git(checkout, ['--literal-pathspecs', ...args, '--no-ext-diff', '--no-textconv', '--', ...files]);
    return fenced(diff.slice(0, MAX_DIFF_CHARACTERS));
  };
  const prompt = joinParts(
    guidance,
    list('The files:', files),
    section('What landed first', show('log', '-p', '--no-show-signature', '--format=%s', `${since}..${base.head}`)),
    section(`What task ${work.task.id} adds`, fenced(work.task.body), show('diff-tree', '-p', base.tree, tree)),
    'Audit the seam now, and give your answer.',
  );
  const result = await consult(owner, { role: 'auditor', of: 'reviewer', prompt, answer: Answer });
  // The task's own loop waits out a quota, with the landing turn given up, and then comes back here.
  if (owner.interruption() || 'wait' in result) return;

  const answer = 'answer' in result ? Answer.safeParse(result.answer).data : undefined;
  const whyNone = 'ending' in result ? result.ending.message : 'The auditor gave no usable answer.';
  const evidence = oneLine(answer?.evidence ?? `Not audited. ${whyNone}`, 2000);
  // Only a line of the merged files confirms that they are broken, so nothing else is offered as citable.
  const confirms = evidenceChecker({
    trees: [{ repository: checkout, base: tree, tree }],
    taskDir: work.task.dir,
    commands: [],
  });
  const isUnproven = answer?.verdict === 'BROKEN' && !confirms(evidence.replace(COMMIT_IDS, ''));
  const verdict = !answer || isUnproven ? 'RISKY' : answer.verdict;
  const reason = `Merged with what other tasks landed meanwhile, the work is broken, says an auditor: ${evidence}`;
  await owner.amend({
    landing: {
      audit: { verdict, evidence, files },
      objection: verdict === 'BROKEN' ? { tree, reason, conflicts: [] } : undefined,
    },
  });
  trace(work.task, `The seam in ${files.join(', ')} is ${verdict}: ${evidence}`);
}
