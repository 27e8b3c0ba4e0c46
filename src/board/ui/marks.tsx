import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleSlash,
  CircleX,
  Eye,
  LoaderCircle,
} from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { Card, Column } from '../data/api.ts';
import { COLUMNS, sentence } from './words.ts';

const ICONS = {
  waiting: CircleDashed,
  ready: Circle,
  implementation: CircleDot,
  review: Eye,
  blocked: CircleAlert,
  done: CircleCheck,
};

/** Each state has a shape as well as a colour. */
export function StateIcon({ column, status }: { column: Column; status?: string }): VNode {
  if (status === 'cancelled') return <CircleSlash class="state waiting" aria-label="Cancelled" role="img" />;
  const Icon = ICONS[column];
  return <Icon class={`state ${column}`} aria-label={COLUMNS[column]} role="img" />;
}

export function Priority({ priority }: Pick<Card, 'priority'>): VNode {
  const label = `${sentence(priority)} priority`;
  return (
    <span class={`priority ${priority}`} role="img" aria-label={label} title={label}>
      <i />
      <i />
      <i />
    </span>
  );
}

export type Tone = Column | 'bad' | 'plain';

export function Tag({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function NeedTag({ reason }: { reason: string }): VNode {
  const isOffer = ['proposed', 'awaiting_landing', 'for_a_person'].includes(reason);
  const isAlarm = ['stale', 'interrupted', 'unwatched', 'unreadable', 'out_of_sight'].includes(reason);
  return <Tag tone={isAlarm ? 'bad' : isOffer ? 'ready' : 'blocked'}>{sentence(reason)}</Tag>;
}

export function Result({ result }: { result: 'good' | 'bad' | 'running' | 'open' }): VNode {
  if (result === 'running') return <LoaderCircle class="state implementation spin" aria-label="Running" role="img" />;
  if (result === 'open') return <CircleDashed class="state waiting" aria-label="Not verified" role="img" />;
  const [Icon, tone, label] = result === 'good' ? [CircleCheck, 'done', 'Passed'] : [CircleX, 'bad', 'Failed'];
  return <Icon class={`state ${tone}`} aria-label={label} role="img" />;
}
