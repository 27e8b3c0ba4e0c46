import { ChevronLeft } from 'lucide-preact';
import type { VNode } from 'preact';
import { EditTask } from '../actions/edit-task.tsx';
import { TaskActions } from '../actions/task-actions.tsx';
import { LiveRun } from '../columns/card.tsx';
import { useMay } from '../data/access.ts';
import type { OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { pathTo, useParam } from '../data/route.ts';
import { useKeys } from '../shell/keys.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { NeedTag } from '../ui/marks.tsx';
import { Loaded, Message } from '../ui/parts.tsx';
import { About } from './about.tsx';
import { Diff } from './diff.tsx';
import { Files } from './files.tsx';
import { Reviews } from './reviews.tsx';
import { Runs } from './runs.tsx';
import { Sidebar } from './sidebar.tsx';

export type TaskView = OutputOf<'board_task'> & { workspace: string; task: OutputOf<'task_get'> };

export function TaskPage({ workspace, task }: { workspace: string; task: string }): VNode {
  const text = useQuery(workspace, 'task_get', { task }, { pause: 150 });
  const records = useQuery(workspace, 'board_task', { task }, { pause: 150 });
  const data = text.data && records.data && { ...records.data, workspace, task: text.data };
  return <Loaded query={{ data, error: text.error ?? records.error }}>{(view) => <Task {...view} />}</Loaded>;
}

function Task(view: TaskView): VNode {
  const { workspace, task, card, rounds, runs, deliverables } = view;
  const tabs = [
    { name: '', label: 'Task', View: About, count: 0 },
    { name: 'reviews', label: 'Reviews', View: Reviews, count: rounds.length },
    { name: 'diff', label: 'Diff', View: Diff, count: 0 },
    { name: 'runs', label: 'Runs', View: Runs, count: runs.length },
    { name: 'files', label: 'Files', View: Files, count: deliverables.length },
  ] as const;
  const [chosen] = useParam('tab');
  const tab = tabs.find(({ name }) => name === chosen) ?? tabs[0];
  const mayEdit = useMay(workspace)('task_update');
  const edit = mayEdit ? () => openDialog(<EditTask workspace={workspace} task={task} />) : undefined;
  useKeys({ e: edit });
  const here = pathTo(workspace, 'tasks', task.id);

  return (
    <div class="task">
      <article>
        <div class="line wrap">
          <a class="back" href={pathTo(workspace, 'board')}>
            <ChevronLeft /> Board
          </a>
          <span class="id">#{task.id}</span>
          <div class="actions end">
            {edit && (
              <button type="button" onClick={edit}>
                Edit
              </button>
            )}
            <TaskActions workspace={workspace} card={card} />
          </div>
        </div>
        <h1 dir="auto">{task.title}</h1>
        {card.need && (
          <p class="callout">
            <NeedTag reason={card.need.reason} /> <Message text={card.need.message} />{' '}
            {card.need.next && <code>{card.need.next}</code>}
          </p>
        )}
        {card.work?.state === 'running' && (
          <a class="callout" href={`${here}?tab=runs`} data-replace>
            <LiveRun work={card.work} />
          </a>
        )}
        <nav class="tabs" aria-label="Parts of the task">
          {tabs.map(({ name, label, count }) => (
            <a key={name} href={name ? `${here}?tab=${name}` : here} aria-current={name === tab.name} data-replace>
              {label}
              {count > 0 && <span class="muted">{count}</span>}
            </a>
          ))}
        </nav>
        <tab.View {...view} />
      </article>
      <Sidebar {...view} />
    </div>
  );
}
