import { listGates } from '../../completion/gates.ts';
import type { OutputOf } from '../../operations/table.ts';
import { table } from './table.ts';

export function receiptView({
  id,
  ok,
  receipt,
  rechecks,
  changed_since,
  failing_gates,
}: OutputOf<'task_verify'>): string {
  if (!receipt) return `Task ${id} has no receipt: it has not completed through its gates.${listGates(failing_gates)}`;
  const { override, reviewer, author } = receipt;
  return `Task ${id} completed at ${receipt.completed_at}${override ? ' BY OVERRIDE' : ''}.\n${table([
    [
      'Override',
      override &&
        [
          `${override.by}: ${override.reason}`,
          ...override.failing_gates.map(({ reason }) => `despite: ${reason}`),
        ].join('\n'),
    ],
    [
      'Tree',
      receipt.repositories.map(({ tree, repository }) => `${tree} in ${repository}`).join('\n') || 'no repository',
    ],
    [
      'Landed',
      receipt.landed &&
        `${receipt.landed.commit} on ${receipt.landed.branch}\nreviewed as tree ${receipt.landed.reviewed_tree}`,
    ],
    ['Audit', receipt.landed?.audit && `${receipt.landed.audit.verdict}: ${receipt.landed.audit.evidence}`],
    ['Contract', receipt.subject.contract],
    [
      'Checks',
      receipt.checks.map(({ command, passed }) => `${passed ? 'passed' : 'not passed'}: ${command}`).join('\n') ||
        'none',
    ],
    ['Author', `${author.runner} (${author.family})`],
    ['Reviewer', `${reviewer ? `${reviewer.runner} (${reviewer.family})` : 'none'}, ${receipt.assurance}`],
    ['Rounds', String(receipt.rounds)],
    ['Sandbox', receipt.unconfined && 'some runs were unconfined'],
    [
      'Rechecked',
      rechecks.map((item) => `${item.ok === null ? 'n/a' : item.ok ? 'ok ' : 'NO '} ${item.what}`).join('\n'),
    ],
    ['Since then', changed_since.length > 0 && `the ${changed_since.join(' and ')} changed, which does not undo this`],
  ])}\n${ok ? 'The receipt holds.' : 'The receipt does NOT agree with the records.'}`;
}
