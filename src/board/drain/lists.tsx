import type { VNode } from 'preact';
import { plural } from '../../core/text.ts';
import { TaskActions } from '../actions/task-actions.tsx';
import { useQuery } from '../data/query.ts';
import { NeedTag, Tag } from '../ui/marks.tsx';
import { Message, Panel, TaskLink } from '../ui/parts.tsx';
import { count, spending } from '../ui/words.ts';
import type { DrainView } from './page.tsx';
import { OUTCOME_COLUMNS } from './slots.tsx';

const MAX_NEXT = 6;
const MAX_OUTCOMES = 200;

export function Queues({ workspace, drain }: DrainView): VNode {
  // A task can be landed after its drain has ended, so the tasks themselves say which still wait.
  const needs = useQuery(workspace, 'board_overview', {}, { pause: 500 }).data?.needs ?? [];
  const waiting = needs.filter(
    ({ id, need }) => need?.reason === 'awaiting_landing' && !drain.landing_queue.includes(id),
  );
  const titleOf = (id: number): string | undefined =>
    [...drain.tasks, ...drain.left].find((task) => task.id === id)?.title;
  const next = [
    ...drain.queue.map((id) => ({ id, title: titleOf(id), reason: '' })),
    ...drain.left.filter(({ id }) => !drain.queue.includes(id)),
  ];
  return (
    <div class="pair">
      <Panel title="Landing queue" aside={drain.landing_queue.length + waiting.length || ''}>
        <ol class="rows">
          {drain.landing_queue.map((id, index) => (
            <li key={id} class="line">
              <TaskLink workspace={workspace} task={{ id, title: titleOf(id) }} />
              <span class="end muted">{index === 0 ? 'Landing' : `${index} ahead`}</span>
            </li>
          ))}
          {waiting.map((card) => (
            <li key={card.slug} class="line">
              <TaskLink workspace={workspace} task={card} />
              <div class="actions end">
                <TaskActions workspace={workspace} card={card} brief />
              </div>
            </li>
          ))}
        </ol>
        {drain.landing_queue.length + waiting.length === 0 && <p class="none">Nothing is waiting to land.</p>}
      </Panel>
      <Panel title="Not started" aside={drain.left_count > 0 && count(drain.left_count)}>
        <ol class="rows">
          {next.slice(0, MAX_NEXT).map(({ id, title, reason }) => (
            <li key={id} class="line">
              <TaskLink workspace={workspace} task={{ id, title }} />
              <span class="end muted reason" title={reason}>
                {reason || 'Ready'}
              </span>
            </li>
          ))}
        </ol>
        {next.length === 0 && <p class="none">It has taken everything in its scope.</p>}
      </Panel>
    </div>
  );
}

export function Outcomes({ workspace, drain: { tasks } }: DrainView): VNode | null {
  if (tasks.length === 0) return null;
  return (
    <Panel title="Tasks" aside={tasks.length > MAX_OUTCOMES ? `The last ${MAX_OUTCOMES}` : tasks.length}>
      <ul class="rows">
        {tasks
          .slice(-MAX_OUTCOMES)
          .toReversed()
          .map(({ id, title, outcome, detail, message, rounds, audit, commit, spent }) => (
            <li key={id}>
              <div class="line wrap">
                <TaskLink
                  workspace={workspace}
                  task={{ id, title, column: OUTCOME_COLUMNS[outcome], status: outcome }}
                />
                {outcome === 'blocked' && detail && <NeedTag reason={detail} />}
                {audit?.verdict === 'RISKY' && <Tag tone="blocked">Risky merge</Tag>}
                <span class="end muted">
                  {commit && <code>{commit.slice(0, 8)}</code>} {rounds > 0 && `${plural(rounds, 'round')} · `}
                  {spent.seconds > 0 && spending(spent)}
                </span>
              </div>
              {outcome !== 'completed' && (
                <p class="why indented">
                  <Message text={message} />
                </p>
              )}
            </li>
          ))}
      </ul>
    </Panel>
  );
}
