import { join } from 'node:path';
import { TaskgateError } from '../core/errors.ts';
import type { Binding } from '../review/binding.ts';
import { readText } from '../store/read.ts';
import type { TaskLocation } from '../tasks/task.ts';
import type { Contract } from './contract.ts';
import { checkDeliverables } from './deliverables.ts';
import type { Gate } from './gates.ts';
import { evidenceResult, isPassing } from './required-evidence.ts';

export const MAX_NOTE_BYTES = 1024 * 1024;

/** The gates that the task's own files fail: the plan, the required evidence and the deliverables. */
export function paperworkGates({ dir }: TaskLocation, contract: Contract, binding: Binding | undefined): Gate[] {
  const ids = requiredEvidenceIds(contract, binding);
  return [
    ...gatesOfNote(dir, 'plan.md', 'plan_unfinished', planFaults),
    ...(ids.length > 0 ? gatesOfNote(dir, 'verification.md', 'evidence_missing', (text) => unmet(ids, text)) : []),
    ...checkDeliverables(dir).errors.map((reason) => ({ gate: 'deliverables_invalid' as const, reason })),
  ];
}

export function requiredEvidenceIds(contract: Contract, binding: Binding | undefined): string[] {
  return [...new Set([...contract.evidence.map(({ id }) => id), ...(binding?.pair.live_scenarios ?? [])])];
}

/** An author wrote the file, so one that cannot be read is the author's to mend. It knows the file by name alone. */
function gatesOfNote(dir: string, name: string, gate: Gate['gate'], faults: (text?: string) => string[]): Gate[] {
  const path = join(dir, name);
  try {
    return faults(readText(path, MAX_NOTE_BYTES)).map((reason) => ({ gate, reason }));
  } catch (error) {
    if (error instanceof TaskgateError) return [{ gate, reason: error.message.replace(path, name) }];
    throw error;
  }
}

function planFaults(plan?: string): string[] {
  if (plan === undefined) return ['plan.md is missing.'];
  const marker = /\[(pending|in_progress)\]/.exec(plan)?.[0];
  return marker ? [`plan.md still has a step marked ${marker}.`] : [];
}

function unmet(ids: string[], verification = ''): string[] {
  return ids.flatMap((id) => {
    const result = evidenceResult(verification, id);
    return isPassing(result) ? [] : `verification.md has ${result || 'no result'} under \`## ${id}\`.`;
  });
}
