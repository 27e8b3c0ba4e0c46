import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { LiveRun } from '../columns/card.tsx';
import type { Column, OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { pathTo } from '../data/route.ts';
import { StateIcon, Tag } from '../ui/marks.tsx';
import { Loaded, TaskLink } from '../ui/parts.tsx';
import { COLUMNS, count, spending } from '../ui/words.ts';

export type Overview = OutputOf<'board_overview'>;

type Props = { workspace: string; onLoad(workspace: string, data: Overview): void };

const NAMES = Object.keys(COLUMNS) as Column[];

export function WorkspaceCard({ workspace, onLoad }: Props): VNode {
  const query = useQuery(workspace, 'board_overview', {}, { pause: 200 });
  useLayoutEffect(() => query.data && onLoad(workspace, query.data), [query.data]);
  return (
    <section class="panel workspace" aria-label={workspace}>
      <header>
        <h2>
          <a href={pathTo(workspace, 'board')}>{workspace}</a>
        </h2>
        {query.data?.draining && (
          <a href={pathTo(workspace, 'drain')}>
            <Tag tone="implementation">Draining</Tag>
          </a>
        )}
      </header>
      <Loaded query={query}>{(data) => <Figures workspace={workspace} {...data} />}</Loaded>
    </section>
  );
}

function Figures({ workspace, counts, running, draining, spent }: Overview & { workspace: string }): VNode {
  const total = NAMES.reduce((sum, name) => sum + counts[name], 0);
  if (total === 0) {
    return (
      <p class="none">
        No tasks yet. Type <code>taskgate add TITLE</code> there.
      </p>
    );
  }
  return (
    <>
      <div class="figures">
        <div class="line">
          <span>
            <strong class="figure">{Math.floor((100 * counts.done) / total)}%</strong> done, {count(counts.done)} of{' '}
            {count(total)}
          </span>
          <span class="end muted">{spent.seconds > 0 ? `Spent ${spending(spent)}` : 'Nothing spent'}</span>
        </div>
        <div class="bar">
          {NAMES.toReversed().map(
            (name) => counts[name] > 0 && <i key={name} class={name} style={{ flexGrow: counts[name] }} />,
          )}
        </div>
        <div class="counts">
          {NAMES.map((name) => (
            <a key={name} href={`${pathTo(workspace, 'board')}?column=${name}`}>
              <StateIcon column={name} />
              <strong>{count(counts[name])}</strong> {COLUMNS[name]}
            </a>
          ))}
        </div>
      </div>
      <ul class="rows">
        {running.map((card) => (
          <li key={card.slug} class="running">
            <TaskLink workspace={workspace} task={card} />
            {card.work && <LiveRun work={card.work} />}
          </li>
        ))}
        {running.length === 0 && (
          <li class="muted">
            No agent is at work.{' '}
            {counts.ready > 0 && !draining && (
              <a class="link" href={pathTo(workspace, 'drain')}>
                A drain would take the ready tasks.
              </a>
            )}
          </li>
        )}
      </ul>
    </>
  );
}
