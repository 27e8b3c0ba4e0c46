import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatDuration } from '../../core/time.ts';
import { useQuery } from '../data/query.ts';
import { useParam } from '../data/route.ts';
import { Result } from '../ui/marks.tsx';
import { Empty, Loaded, Message } from '../ui/parts.tsx';
import { Ago } from '../ui/time.tsx';
import { spending } from '../ui/words.ts';
import type { TaskView } from './page.tsx';
import { runHint } from './run-hint.ts';

type Run = TaskView['runs'][number];

const POLL_MS = 700;

/** Until the user picks a run, the open one is the latest. */
export function Runs({ workspace, task, card, runs }: TaskView): VNode {
  const [picked, pick] = useParam('run');
  if (runs.length === 0) {
    return (
      <Empty title="Nothing has run yet" command={runHint(card)}>
        Each agent's transcript and each check's output appears here as it is written.
      </Empty>
    );
  }
  const open = picked ? Number(picked) : runs.length;
  return (
    <ol class="panel rows runs">
      {runs.map((run) => (
        <li key={run.number}>
          <button
            type="button"
            aria-expanded={run.number === open}
            onClick={() => pick(run.number === open ? '0' : `${run.number}`)}
          >
            <Result result={run.result} />
            <span class="title">{run.title}</span>
            <span class="end muted">{costOf(run)}</span>
          </button>
          {run.number === open && <Output workspace={workspace} task={task.id} run={run} />}
        </li>
      ))}
    </ol>
  );
}

function costOf({ spent, started_ms, finished_ms }: Run): VNode | string {
  if (finished_ms === null) return <Ago at={started_ms} suffix=" so far" />;
  return spent ? spending(spent) : formatDuration((finished_ms - started_ms) / 1000);
}

function Output({ workspace, task, run }: { workspace: string; task: number; run: Run }): VNode {
  const isLive = run.result === 'running';
  const options = { poll: isLive, pause: POLL_MS, version: run.result };
  const query = useQuery(workspace, 'board_output', { task, run: run.number }, options);

  // It follows the end of the output, unless the user has scrolled back.
  const box = useRef<HTMLDivElement>(null);
  const follows = !box.current || box.current.scrollHeight - box.current.scrollTop - box.current.clientHeight < 40;
  useLayoutEffect(() => void (follows && box.current?.scrollTo(0, box.current.scrollHeight)), [query.data]);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class={`transcript ${run.kind}-run`} ref={box} role="log" aria-live="off" tabIndex={0}>
        <Loaded query={query}>
          {({ entries, stderr, truncated }) => (
            <>
              {truncated && (
                <p class="muted">
                  This is the end of it. For the whole: <code>taskgate logs {task}</code>
                </p>
              )}
              {entries.map(({ kind, text }, index) => (
                <pre key={index} class={`said-${kind}`}>
                  {text}
                </pre>
              ))}
              {stderr && <pre class="said-warning">{stderr}</pre>}
              {entries.length === 0 && !stderr && <p class="muted">{isLive ? 'Nothing yet.' : 'No output.'}</p>}
            </>
          )}
        </Loaded>
      </div>
      {run.outcome && (
        <p class="why outcome">
          <Message text={run.outcome} />
        </p>
      )}
    </>
  );
}
