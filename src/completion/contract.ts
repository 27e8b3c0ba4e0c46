import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../core/ids.ts';
import { readJson } from '../store/read.ts';
import { replaceJson } from '../store/write.ts';
import { bullets, criteriaOf, sectionText } from '../tasks/sections.ts';
import type { Task } from '../tasks/task.ts';
import { idify, type RequiredEvidence, requiredEvidenceIn } from './required-evidence.ts';

export const CONTRACT_FILE = 'task_contract.json';

const texts = z.nullish(z.array(z.string()));

const ContractFile = z.lazy(() =>
  z.looseObject({
    non_negotiable_constraints: texts,
    forbidden_substitutions: texts,
    acceptance_criteria: texts,
    review_gates: texts,
    checks: texts,
    required_live_evidence: z.nullish(
      z.array(
        z.union([
          z.pipe(
            z.string(),
            z.transform((description) => ({ id: undefined, description, required: true })),
          ),
          z.object({ id: z.nullish(z.string()), description: z.nullish(z.string()), required: z.nullish(z.boolean()) }),
        ]),
      ),
    ),
    review_policy: z.nullish(
      z.looseObject({ work_class: z.nullish(z.string()), reviewer_runner: z.nullish(z.string()) }),
    ),
    completion_policy: z.nullish(
      z.looseObject({
        require_all_required_live_evidence_passed: z.nullish(z.boolean()),
        require_review_verdict: z.nullish(z.boolean()),
      }),
    ),
  }),
);
type ContractFile = z.output<typeof ContractFile>;

/** What the work must satisfy: task.md, task_contract.json and the workspace's checks, read afresh and united. */
export type Contract = {
  criteria: { id: string; text: string }[];
  constraints: string[];
  forbidden: string[];
  reviewGates: string[];
  evidence: RequiredEvidence[];
  checks: string[];
  policy: NonNullable<ContractFile['review_policy']>;
  requiresVerdict: boolean;
  hasFile: boolean;
  /** Covers every word that the user wrote, since the reviewer judges against those words. */
  digest: string;
};

export function readContract(task: Task, workspaceChecks: string[]): Contract {
  const stored = readJson(join(task.dir, CONTRACT_FILE), ContractFile);
  const file = stored ?? {};
  const listed = (heading: string): string[] => bullets(sectionText(task.body, heading) ?? '');
  const [constraints, reviewGates] = [listed('Hard Constraints'), listed('Review Gates')];
  const rejections = [...constraints, ...reviewGates].flatMap((line) => /^reject if (.+)/is.exec(line)?.[1] ?? []);
  const criteria = united(criteriaOf(task.body), file.acceptance_criteria);
  if (criteria.length === 0) criteria.push(sectionText(task.body, 'Summary')?.trim() || task.title);

  const terms = {
    criteria: criteria.map((text, index) => ({ id: `c${index + 1}`, text })),
    constraints: united(constraints, file.non_negotiable_constraints),
    forbidden: united(rejections, file.forbidden_substitutions),
    reviewGates: united(reviewGates, file.review_gates),
    evidence: evidenceOf(task, file),
    checks: united(workspaceChecks, task.checks, file.checks),
    policy: file.review_policy ?? {},
    requiresVerdict: file.completion_policy?.require_review_verdict ?? false,
  };
  return { ...terms, hasFile: !!stored, digest: digest(JSON.stringify([task.title, task.body, file, terms.checks])) };
}

export function isGated({ constraints, forbidden, evidence, checks, requiresVerdict }: Contract): boolean {
  return requiresVerdict || [constraints, forbidden, evidence, checks].some((terms) => terms.length > 0);
}

/** The lists start empty. A copy of task.md's terms would keep a gate alive after the user had deleted it. */
export function ensureContractFile({ dir }: Task): void {
  if (existsSync(join(dir, CONTRACT_FILE))) return;
  replaceJson(join(dir, CONTRACT_FILE), {
    version: 1,
    acceptance_criteria: [],
    non_negotiable_constraints: [],
    forbidden_substitutions: [],
    required_live_evidence: [],
    review_gates: [],
    checks: [],
  });
}

function evidenceOf(task: Task, file: ContractFile): RequiredEvidence[] {
  if (file.completion_policy?.require_all_required_live_evidence_passed === false) return [];
  const byId = new Map(requiredEvidenceIn(task.body).map((item) => [item.id, item]));
  for (const item of file.required_live_evidence ?? []) {
    const id = item.id?.trim() || idify(item.description ?? '');
    if (item.required === false) byId.delete(id);
    else byId.set(id, { id, description: item.description ?? id });
  }
  return [...byId.values()];
}

function united(...lists: (string[] | null | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []).map((item) => item.trim()))].filter(Boolean);
}
