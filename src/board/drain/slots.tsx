import type { VNode } from 'preact';
import { formatDuration } from '../../core/time.ts';
import { pathTo } from '../data/route.ts';
import { Panel } from '../ui/parts.tsx';
import { useNow } from '../ui/time.tsx';
import type { DrainView } from './page.tsx';

export const OUTCOME_COLUMNS = {
  running: 'implementation',
  completed: 'done',
  blocked: 'blocked',
  cancelled: 'waiting',
} as const;

const MAX_SPANS = 500;

export function Slots({ workspace, drain }: DrainView): VNode {
  const now = useNow();
  const all = drain.tasks.flatMap((task) => task.spans.map((span) => ({ ...span, task })));
  const spans = all.sort((a, b) => a.from - b.from).slice(-MAX_SPANS);
  const start = spans[0]?.from ?? drain.started_ms;
  // A drain that waits for more work would otherwise squeeze what it did into the left edge.
  const isAtWork = drain.liveness !== 'dead' && spans.some(({ to }) => to === null);
  const end = Math.max(start + 1000, isAtWork ? now : 0, ...spans.map(({ from, to }) => to ?? from));
  const percent = (length: number): string => `${(100 * length) / (end - start)}%`;
  const slots = [...new Set(spans.map(({ slot }) => slot))].sort((a, b) => a - b);
  const clock = (at: number): string => new Date(at).toTimeString().slice(0, end - start < 600_000 ? 8 : 5);

  return (
    <Panel title="Slots" aside={spans.length > 0 && formatDuration((end - start) / 1000)}>
      {spans.length === 0 ? (
        <p class="none">No task has started.</p>
      ) : (
        <div class="slots">
          {slots.map((slot, index) => (
            <div class="slot" key={slot}>
              <span class="muted">{index + 1}</span>
              <div class="track">
                {spans
                  .filter((span) => span.slot === slot)
                  .map(({ task, from, to }) => (
                    <a
                      key={`${task.id} ${from}`}
                      class={OUTCOME_COLUMNS[task.outcome]}
                      style={{ left: percent(from - start), width: percent((to ?? end) - from) }}
                      href={pathTo(workspace, 'tasks', task.id)}
                      title={`#${task.id} ${task.title}: ${task.outcome}, ${formatDuration(((to ?? end) - from) / 1000)}`}
                    >
                      <span>
                        <span class="id">#{task.id}</span> {task.title}
                      </span>
                    </a>
                  ))}
              </div>
            </div>
          ))}
          <div class="axis muted">
            {[0, 0.25, 0.5, 0.75, 1].map((share) => (
              <span key={share}>{clock(start + share * (end - start))}</span>
            ))}
          </div>
        </div>
      )}
    </Panel>
  );
}
