import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { TaskActions } from '../actions/task-actions.tsx';
import type { Card } from '../data/api.ts';
import { pathTo } from '../data/route.ts';
import { NeedTag } from '../ui/marks.tsx';
import { Message, Panel, TaskLink } from '../ui/parts.tsx';
import { count } from '../ui/words.ts';
import type { Overview } from './workspace-card.tsx';

const AT_FIRST = 8;

type Item = NonNullable<Card['need']> & { workspace: string; task: number | null; card?: Card };

/** `of` is the number of workspaces. All is not called well until each has answered. */
export function Needs({ overviews, of }: { overviews: [string, Overview][]; of: number }): VNode {
  const [showsAll, showAll] = useState(false);
  const items = overviews.flatMap(([workspace, { warnings, needs }]): Item[] => [
    ...warnings.map((warning) => ({ ...warning, workspace })),
    ...needs.flatMap((card) => (card.need ? { ...card.need, workspace, task: card.id, card } : [])),
  ]);
  const total = overviews.reduce((sum, [, { needs_total, warnings }]) => sum + needs_total + warnings.length, 0);
  const shown = showsAll ? items : items.slice(0, AT_FIRST);
  return (
    <Panel title="Needs you" aside={total > 0 && count(total)}>
      {total === 0 && <p class="none">{overviews.length < of ? 'Looking…' : allClear(overviews)}</p>}
      <ul class="rows">
        {shown.map((item) => (
          <NeedRow key={`${item.workspace} ${item.card?.slug ?? item.message}`} item={item} named={of > 1} />
        ))}
      </ul>
      {shown.length < total && (
        <button type="button" class="quiet more" disabled={showsAll} onClick={() => showAll(true)}>
          {count(total - shown.length)} more{showsAll && ' on the board'}
        </button>
      )}
    </Panel>
  );
}

/** Walking away is good advice only while agents are at work. */
function allClear(overviews: [string, Overview][]): string {
  const isAtWork = overviews.some(([, { draining, running }]) => draining || running.length > 0);
  return isAtWork ? 'Nothing needs you. You can walk away.' : 'Nothing needs you, and nothing is running.';
}

function NeedRow({ item, named }: { item: Item; named: boolean }): VNode {
  const { workspace, task, card, reason, message, next } = item;
  return (
    <li class="need">
      <span>
        <NeedTag reason={reason} />
      </span>
      <div>
        <div class="line">
          {task === null ? (
            <a class="task-link" href={pathTo(workspace, 'drain')}>
              The last drain
            </a>
          ) : (
            <TaskLink workspace={workspace} task={{ id: task, title: card?.title }} />
          )}
          {named && <span class="muted">{workspace}</span>}
        </div>
        <p class="why">
          <Message text={message} /> {next && !card && <code>{next}</code>}
        </p>
      </div>
      <div class="actions">{card && <TaskActions workspace={workspace} card={card} brief />}</div>
    </li>
  );
}
