import type { VNode } from 'preact';
import { Result, Tag } from '../ui/marks.tsx';
import { Empty, Message, Panel } from '../ui/parts.tsx';
import { Ago } from '../ui/time.tsx';
import { sentence } from '../ui/words.ts';
import type { TaskView } from './page.tsx';
import { runHint } from './run-hint.ts';

type Round = TaskView['rounds'][number];

const RESULTS = { PASS: 'good', FAIL: 'bad', NOT_VERIFIED: 'open' } as const;

export function Reviews({ rounds, criteria, card }: TaskView): VNode {
  if (rounds.length === 0) {
    return (
      <Empty title="No review yet" command={runHint(card)}>
        A reviewer judges each criterion once the author has finished and the checks pass.
      </Empty>
    );
  }
  return (
    <>
      {rounds.toReversed().map((round) => (
        <Panel key={round.event_id} title={`Round ${round.round}`} aside={<Verdict round={round} />}>
          <ul class="rows">
            {round.criteria.map(({ id, status, evidence }) => (
              <li key={id} class="criterion">
                <Result result={RESULTS[status]} />
                <div>
                  <p class="clamped">{criteria.find((each) => each.id === id)?.text ?? id}</p>
                  <p class="why">
                    <Message text={evidence} />
                  </p>
                </div>
              </li>
            ))}
            {round.findings.map((finding) => (
              <li key={finding.id}>
                <Finding finding={finding} note={round.repeated_finding_ids.includes(finding.id) && 'Raised before'} />
              </li>
            ))}
          </ul>
        </Panel>
      ))}
    </>
  );
}

export function Finding({ finding, note }: { finding: Round['findings'][number]; note?: string | false }): VNode {
  const { severity, file, line, summary } = finding;
  return (
    <div class={`finding ${severity}`}>
      <div class="line wrap">
        <Tag tone={severity === 'blocking' ? 'bad' : 'blocked'}>{sentence(severity)}</Tag>
        {file && <code>{line ? `${file}:${line}` : file}</code>}
        <span class="muted">{note}</span>
      </div>
      <p>
        <Message text={summary} />
      </p>
    </div>
  );
}

function Verdict({ round: { decision, grade, review_provider, recorded_at } }: { round: Round }): VNode {
  return (
    <>
      {review_provider} · <Ago at={recorded_at} />
      <Tag tone={decision === 'approved' ? 'done' : 'blocked'}>
        {sentence(decision ?? 'undecided')}
        {grade && grade !== 'PASS' && grade !== 'FAIL' && `, ${sentence(grade).toLowerCase()}`}
      </Tag>
    </>
  );
}
