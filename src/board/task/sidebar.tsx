import type { VNode } from 'preact';
import { formatDuration } from '../../core/time.ts';
import { isWebLink } from '../ui/markdown.tsx';
import { Priority, StateIcon, Tag } from '../ui/marks.tsx';
import { Facts, TaskLink } from '../ui/parts.tsx';
import { Ago } from '../ui/time.tsx';
import { baseName, COLUMNS, count, money, sentence } from '../ui/words.ts';
import type { TaskView } from './page.tsx';

export function Sidebar(view: TaskView): VNode {
  const { workspace, task, card, origin, related, phases, spent, unpriced } = view;
  const details = {
    Status: (
      <span class="line">
        <StateIcon column={card.column} status={card.status} />
        {card.column === 'done' ? sentence(card.status) : COLUMNS[card.column]}
      </span>
    ),
    Stage: task.stage && sentence(task.stage),
    Priority: (
      <span class="line">
        <Priority priority={card.priority} /> {sentence(card.priority)}
      </span>
    ),
    Criteria: card.criteria.met !== null && `${card.criteria.met} of ${card.criteria.total} met`,
    Author: view.author,
    Reviewer: view.reviewer,
    'Claimed by': card.claimed_by,
    Assignee: card.assignee,
    Labels: card.labels.length > 0 && card.labels.map((label) => <Tag key={label}>{label}</Tag>),
    Projects: task.projects.map((link) => baseName(link.replace(/\/project\.md$/, ''))).join(', '),
    Type: task.type,
    Due: task.due,
    Estimate: task.estimate,
    'Next action': task.next_action,
    Checks: task.checks.length > 0 && task.checks.map((check) => <code key={check}>{check}</code>),
    'Imported from': origin && `${origin.format} ${origin.id}`,
    Created: [task.date, task.creator].filter(Boolean).join(' by '),
  };
  const usage = {
    'Agent time': formatDuration(spent.seconds),
    Tokens: spent.tokens !== null && count(spent.tokens),
    Cost: spent.cost_usd !== null && money(spent.cost_usd),
    'No cost from': unpriced.join(', '),
  };
  return (
    <aside>
      <Facts of={details} />
      {phases.length > 0 && (
        <section aria-label="Timeline">
          <h2>Timeline</h2>
          <ol class="timeline">
            {phases.map(({ phase, entered_at, cause }, index) => (
              <li key={index} class={PHASE_TONES.get(phase) ?? 'waiting'}>
                <div class="line">
                  <strong>{sentence(phase)}</strong>
                  <span class="end muted">
                    <Ago at={entered_at} />
                  </span>
                </div>
                <p class="muted">{cause}</p>
              </li>
            ))}
          </ol>
        </section>
      )}
      {[...new Set(related.map(({ relation }) => relation))].map((name) => (
        <section key={name} aria-label={name}>
          <h2>{name}</h2>
          {related.map(
            (each) => each.relation === name && <TaskLink key={each.id} workspace={workspace} task={each} />,
          )}
        </section>
      ))}
      {task.links.length > 0 && (
        <section aria-label="Links">
          <h2>Links</h2>
          {task.links.map(({ kind, target, title }, index) => (
            <p key={index}>
              <Tag>{kind}</Tag>{' '}
              {isWebLink(target) ? (
                <a class="link" href={target} title={target} target="_blank" rel="noreferrer noopener">
                  {title ?? target}
                </a>
              ) : (
                <>
                  {title} <code>{target}</code>
                </>
              )}
            </p>
          ))}
        </section>
      )}
      {spent.seconds > 0 && (
        <section aria-label="Usage">
          <h2>Usage</h2>
          <Facts of={usage} />
        </section>
      )}
    </aside>
  );
}

const PHASE_TONES = new Map([
  ['implementation', 'implementation'],
  ['rework', 'implementation'],
  ['review', 'review'],
  ['blocked', 'blocked'],
  ['failed', 'bad'],
  ['completed', 'done'],
]);
