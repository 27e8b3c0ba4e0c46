import { join } from 'node:path';
import type { Binding } from '../review/binding.ts';
import { readText } from '../store/read.ts';
import type { TaskLocation } from '../tasks/task.ts';
import type { Contract } from './contract.ts';
import { checkDeliverables } from './deliverables.ts';
import type { Gate } from './gates.ts';
import { evidenceResult, isPassing } from './required-evidence.ts';

/** The gates that the task's own files fail: the plan, the required evidence and the deliverables. */
export function paperworkGates({ dir }: TaskLocation, contract: Contract, binding: Binding | undefined): Gate[] {
  const gates: Gate[] = [];
  const plan = readText(join(dir, 'plan.md'));
  const marker = /\[(pending|in_progress)\]/.exec(plan ?? '')?.[0];
  if (plan === undefined) gates.push({ gate: 'plan_unfinished', reason: 'plan.md is missing.' });
  if (marker) gates.push({ gate: 'plan_unfinished', reason: `plan.md still has a step marked ${marker}.` });

  const ids = requiredEvidenceIds(contract, binding);
  const verification = (ids.length > 0 && readText(join(dir, 'verification.md'))) || '';
  for (const id of ids) {
    const result = evidenceResult(verification, id);
    if (isPassing(result)) continue;
    gates.push({
      gate: 'evidence_missing',
      reason: `verification.md has ${result || 'no result'} under \`## ${id}\`.`,
    });
  }
  for (const reason of checkDeliverables(dir).errors) gates.push({ gate: 'deliverables_invalid', reason });
  return gates;
}

export function requiredEvidenceIds(contract: Contract, binding: Binding | undefined): string[] {
  return [...new Set([...contract.evidence.map(({ id }) => id), ...(binding?.pair.live_scenarios ?? [])])];
}
