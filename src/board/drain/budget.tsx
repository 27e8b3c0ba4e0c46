import type { VNode } from 'preact';
import { formatDuration } from '../../core/time.ts';
import { count, money, tokens } from '../ui/words.ts';
import type { DrainView } from './page.tsx';

export function Budget({ drain: { spent, budget, tasks, left_count } }: DrainView): VNode {
  const landed = tasks.filter(({ outcome }) => outcome === 'completed').length;
  return (
    <div class="meters">
      <Meter name="Landed" used={landed} limit={tasks.length + left_count} show={count} tone="done" />
      <Meter name="Agent time" used={spent.seconds} limit={budget.time} show={formatDuration} />
      <Meter name="Tokens" used={spent.tokens} limit={budget.tokens} show={tokens} />
      <Meter name="Cost" used={spent.cost_usd} limit={budget.cost_usd} show={money} />
    </div>
  );
}

type Props = { name: string; used: number | null; limit?: number; show(amount: number): string; tone?: string };

function Meter({ name, used, limit, show, tone }: Props): VNode {
  const share = limit ? Math.min(1, (used ?? 0) / limit) : 0;
  return (
    <section class="panel meter" aria-label={name}>
      <h2>{name}</h2>
      <p class="muted">
        <strong class="figure">{used === null ? '–' : show(used)}</strong>{' '}
        {limit === undefined ? used !== null && 'no budget' : `of ${show(limit)}`}
        {used === null && (limit === undefined ? 'not reported' : ', not reported')}
      </p>
      <div class="bar">
        <i class={tone ?? (share > 0.85 ? 'blocked' : 'ready')} style={{ width: `${share * 100}%` }} />
      </div>
    </section>
  );
}
