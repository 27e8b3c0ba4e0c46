import type { ComponentChildren, VNode } from 'preact';
import type { Column } from '../data/api.ts';
import type { Query } from '../data/query.ts';
import { pathTo } from '../data/route.ts';
import { StateIcon } from './marks.tsx';

/** A message from the engine, whose commands are in backticks. All of it stays text. */
export function Message({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Empty(props: { title: string; command?: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{props.title}</h2>
      {props.children && <p>{props.children}</p>}
      {props.command && <code class="command">{props.command}</code>}
    </div>
  );
}

export function Problem({ text }: { text: string }): VNode {
  return (
    <p class="callout bad" role="alert">
      <Message text={text} />
    </p>
  );
}

/** While the server is away, the last result stays under the banner that says so. Any other failure is shown. */
export function Loaded<Data>(props: { query: Query<Data>; children(data: Data): ComponentChildren }): VNode {
  const { data, error } = props.query;
  return (
    <>
      {error && (!data || error.code !== 'unreachable') && <Problem text={error.message} />}
      {data ? props.children(data) : !error && <p class="loading">Loading…</p>}
    </>
  );
}

export function Panel(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <section class="panel" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        <span class="aside">{props.aside}</span>
      </header>
      {props.children}
    </section>
  );
}

type Named = { id: number; title?: string | undefined; column?: Column; status?: string };

export function TaskLink({ workspace, task }: { workspace: string; task: Named }): VNode {
  return (
    <a class="task-link" href={pathTo(workspace, 'tasks', task.id)} title={task.title}>
      {task.column && <StateIcon column={task.column} status={task.status} />}
      <span class="id">#{task.id}</span>
      <bdi>{task.title}</bdi>
    </a>
  );
}

/** Rows with nothing to say are left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          Boolean(value) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
