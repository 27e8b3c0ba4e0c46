import { Hourglass, ListChecks, User } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Card } from '../data/api.ts';
import { pathTo } from '../data/route.ts';
import { NeedTag, Priority, Tag } from '../ui/marks.tsx';
import { Message } from '../ui/parts.tsx';
import { Ago } from '../ui/time.tsx';

export function TaskCard({ workspace, card }: { workspace: string; card: Card }): VNode {
  const { id, title, work, need, criteria, waiting_on, labels } = card;
  const person = card.claimed_by ?? card.assignee;
  const isLive = work?.state === 'running';
  const classes = ['card', work?.stale && 'stale', card.status === 'cancelled' && 'cancelled'];
  return (
    <a id={`card-${card.slug}`} class={classes.filter(Boolean).join(' ')} href={pathTo(workspace, 'tasks', id)}>
      <div class="card-top">
        <Priority priority={card.priority} />
        <span class="id">#{id}</span>
        <span class="end">
          {need && need.reason !== 'blocked' && <NeedTag reason={need.reason} />}
          {!need && isLive && work.phase === 'rework' && <Tag tone="implementation">Rework</Tag>}
          {card.status === 'cancelled' && <Tag>Cancelled</Tag>}
          {work?.overridden && <Tag tone="blocked">Override</Tag>}
          {card.status === 'completed' && card.completed_at && <Ago at={card.completed_at} />}
        </span>
      </div>
      <h3 dir="auto">{title}</h3>
      {need?.reason === 'blocked' && (
        <p class="card-note">
          <Message text={need.message} />
        </p>
      )}
      <div class="card-facts">
        {criteria.total > 0 && (
          <span class={criteria.met === criteria.total ? 'met' : ''} title="Criteria met">
            <ListChecks />
            {criteria.met ?? '–'}/{criteria.total}
          </span>
        )}
        {waiting_on.length > 0 && (
          <span title="Waits on">
            <Hourglass />
            {waiting_on.slice(0, 3).map((blocker) => `#${blocker.id} `)}
            {waiting_on.length > 3 && `+${waiting_on.length - 3}`}
          </span>
        )}
        {card.column === 'waiting' && card.has_open_subtasks && <span>Has subtasks</span>}
        {work && !isLive && work.round > 0 && <span>Round {work.round}</span>}
        {person && (
          <span title={card.claimed_by ? 'Claimed by' : 'Assignee'}>
            <User />
            <bdi>{person}</bdi>
          </span>
        )}
        {labels.slice(0, 3).map((label) => (
          <Tag key={label}>{label}</Tag>
        ))}
      </div>
      {isLive && <LiveRun work={work} />}
    </a>
  );
}

export function LiveRun({ work }: { work: NonNullable<Card['work']> }): VNode {
  return (
    <div class={work.stale ? 'live-run stale' : 'live-run'}>
      <div>
        <i class="pulse" />
        <strong>{work.agent}</strong>
        <span>round {work.round}</span>
        <span class="end" title="When its files last changed">
          {work.heard_ms && <Ago at={work.heard_ms} suffix={work.stale ? ' quiet' : ' ago'} />}
        </span>
      </div>
      <p>{work.activity ?? work.message}</p>
    </div>
  );
}
