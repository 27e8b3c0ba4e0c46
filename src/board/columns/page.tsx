import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { pathTo, useParam } from '../data/route.ts';
import { StateIcon } from '../ui/marks.tsx';
import { Empty, Loaded } from '../ui/parts.tsx';
import { COLUMNS, count } from '../ui/words.ts';
import { TaskCard } from './card.tsx';
import { Filters, useFilters } from './filters.tsx';
import { useCardKeys } from './focus.ts';

const FIRST_PAGE = 25;
const MAX_CARDS = 500;

const WHEN_EMPTY = {
  waiting: 'Nothing waits on another task',
  ready: 'Nothing is ready to start',
  implementation: 'Nobody is writing',
  review: 'Nothing is under review',
  blocked: 'Nothing is blocked',
  done: 'Nothing is done yet',
};

export function ColumnsPage({ workspace }: { workspace: string }): VNode {
  const [limit, setLimit] = useState(FIRST_PAGE);
  const query = useQuery(workspace, 'board_columns', { ...useFilters(), limit });
  const more = limit < MAX_CARDS ? () => setLimit(Math.min(limit * 3, MAX_CARDS)) : undefined;
  return (
    <Loaded query={query}>
      {(board) =>
        board.total === 0 ? (
          <Empty title="No tasks yet" command={'taskgate add "Fix the login redirect"'}>
            Add one here or in a terminal, or bring a backlog with <code>taskgate import PATH</code>.
          </Empty>
        ) : (
          <div class="board">
            <Filters board={board} />
            {board.columns.some(({ total }) => total > 0) ? (
              <Columns workspace={workspace} columns={board.columns} more={more} />
            ) : (
              <Empty title="No task matches">
                <a href={pathTo(workspace, 'board')}>Clear the search and filters</a>
              </Empty>
            )}
          </div>
        )
      }
    </Loaded>
  );
}

type Props = { workspace: string; columns: OutputOf<'board_columns'>['columns']; more: (() => void) | undefined };

/** A narrow screen shows one column, at first the liveliest. */
function Columns({ workspace, columns, more }: Props): VNode {
  const [chosen, choose] = useParam('column');
  const liveliest = ['implementation', 'review', 'blocked', 'ready', 'waiting', 'done'].find((name) =>
    columns.some((column) => column.name === name && column.total > 0),
  );
  const shown = Object.hasOwn(COLUMNS, chosen) ? chosen : liveliest;
  useCardKeys();
  return (
    <>
      <div class="column-tabs">
        {columns.map(({ name, total }) => (
          <button type="button" key={name} aria-pressed={name === shown} onClick={() => choose(name)}>
            <StateIcon column={name} />
            {count(total)}
          </button>
        ))}
      </div>
      <div class="columns">
        {columns.map(({ name, total, cards }) => (
          <section key={name} class={name === shown ? 'column shown' : 'column'} aria-label={COLUMNS[name]}>
            <header>
              <StateIcon column={name} />
              <h2>{COLUMNS[name]}</h2>
              <span class="muted">{count(total)}</span>
            </header>
            <div class="cards">
              {cards.map((card) => (
                <TaskCard key={card.slug} workspace={workspace} card={card} />
              ))}
              {total === 0 && <p class="none">{WHEN_EMPTY[name]}</p>}
              {total > cards.length && (
                <button type="button" class="quiet" disabled={!more} onClick={more}>
                  {count(total - cards.length)} more{more ? '' : '; search to find them'}
                </button>
              )}
            </div>
          </section>
        ))}
      </div>
    </>
  );
}
