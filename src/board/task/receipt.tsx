import type { VNode } from 'preact';
import { Result, Tag } from '../ui/marks.tsx';
import { Facts, Message, Panel } from '../ui/parts.tsx';
import { Ago } from '../ui/time.tsx';
import { sentence } from '../ui/words.ts';
import type { TaskView } from './page.tsx';

export function Receipt({ receipt }: { receipt: NonNullable<TaskView['receipt']> }): VNode {
  const { author, reviewer, checks, landed, override, subject } = receipt;
  const short = (hash: string): VNode => <code title={hash}>{hash.replace('sha256:', '').slice(0, 12)}</code>;
  const facts = {
    Override: override && (
      <>
        <Tag tone="blocked">Not approved by the gates</Tag> {override.by} accepted it: {override.reason}
        {override.failing_gates.map(({ reason }) => (
          <p key={reason} class="muted">
            <Message text={reason} />
          </p>
        ))}
      </>
    ),
    Author: `${author.runner} (${author.family})`,
    Reviewer: reviewer ? `${reviewer.runner} (${reviewer.family}), approved in round ${reviewer.round}` : 'None',
    Checks:
      checks.length === 0
        ? 'None were required'
        : checks.map(({ command, passed }) => (
            <p key={command} class="line">
              <Result result={passed ? 'good' : 'bad'} /> <code>{command}</code>
            </p>
          )),
    Tree: (landed ? [landed.reviewed_tree] : subject.trees).map(short),
    'Merged tree': landed && landed.tree !== landed.reviewed_tree && short(landed.tree),
    Contract: short(subject.contract),
    Landed: landed && (
      <>
        {short(landed.commit)} on {landed.branch}
      </>
    ),
    'Merge audit': landed?.audit && `${landed.audit.verdict}: ${landed.audit.evidence}`,
    Assurance: sentence(receipt.assurance),
    Sandbox: receipt.unconfined && 'Some runs were unconfined, by choice',
  };
  return (
    <Panel title="Receipt" aside={<Ago at={receipt.completed_at} />}>
      <Facts of={facts} />
    </Panel>
  );
}
