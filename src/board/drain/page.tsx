import type { VNode } from 'preact';
import { change } from '../actions/change.ts';
import { useMay } from '../data/access.ts';
import type { OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { openDialog } from '../ui/dialog.tsx';
import { ActionButton } from '../ui/form.tsx';
import { Tag, type Tone } from '../ui/marks.tsx';
import { Empty, Loaded, Message, Problem } from '../ui/parts.tsx';
import { Ago } from '../ui/time.tsx';
import { baseName, sentence } from '../ui/words.ts';
import { Budget } from './budget.tsx';
import { SetConcurrency, StartDrain } from './dialogs.tsx';
import { Outcomes, Queues } from './lists.tsx';
import { Slots } from './slots.tsx';

export type DrainView = { workspace: string; drain: OutputOf<'drain_status'>['drains'][number] };

const TONES: Record<string, Tone> = { running: 'implementation', finished: 'done', failed: 'bad', interrupted: 'bad' };

export function DrainPage({ workspace }: { workspace: string }): VNode {
  const query = useQuery(workspace, 'drain_status', {}, { pause: 200 });
  const isIdle = query.data?.drains.every(({ liveness }) => liveness === 'dead');
  const mayStart = useMay(workspace)('drain_start');
  return (
    <div class="page">
      <div class="line">
        <h1>Drain</h1>
        {isIdle && mayStart && (
          <button type="button" class="primary end" onClick={() => openDialog(<StartDrain workspace={workspace} />)}>
            Start a drain
          </button>
        )}
      </div>
      <Loaded query={query}>
        {({ drains }) =>
          drains.length > 0 ? (
            drains.map((drain) => <Drain key={drain.id} workspace={workspace} drain={drain} />)
          ) : (
            <Empty title="No drain has run here" command="taskgate drain --concurrency 4">
              A drain works the whole backlog, several tasks at once, and lands each that is reviewed and green.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Drain(view: DrainView): VNode {
  const { workspace, drain } = view;
  const may = useMay(workspace);
  const isLive = drain.liveness !== 'dead';
  const state = !isLive && drain.ended_ms === null ? 'interrupted' : drain.state;
  const stop = (): Promise<unknown> => change(workspace, 'drain_stop', { drain: drain.id }, 'The drain has stopped.');
  return (
    <>
      <div class="line wrap">
        <Tag tone={TONES[state] ?? 'blocked'}>{sentence(state)}</Tag>
        <span>
          Into <code>{drain.branch}</code> of <span title={drain.repository}>{baseName(drain.repository)}</span>,{' '}
          {drain.concurrency} at a time{drain.watch && ', waiting for more'}
        </span>
        <span class="muted">
          {drain.ended_ms ? 'Ended' : 'Started'} <Ago at={drain.ended_ms ?? drain.started_ms} />
        </span>
        <div class="actions end">
          {isLive && may('drain_set') && (
            <button type="button" onClick={() => openDialog(<SetConcurrency {...view} />)}>
              Concurrency
            </button>
          )}
          {isLive && may('drain_stop') && <ActionButton label="Stop the drain" act={stop} />}
        </div>
      </div>
      {drain.message && drain.message !== `${sentence(state)}.` && (
        <p class="callout">
          <Message text={drain.message} />
        </p>
      )}
      {drain.problems.map((text) => (
        <Problem key={text} text={text} />
      ))}
      <Budget {...view} />
      <Slots {...view} />
      <Queues {...view} />
      <Outcomes {...view} />
    </>
  );
}
