import type { VNode } from 'preact';
import { useSite } from '../data/access.ts';
import type { OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { Tag } from '../ui/marks.tsx';
import { Empty, Loaded, Message, Panel, Problem, TaskLink } from '../ui/parts.tsx';
import { Ago } from '../ui/time.tsx';
import { baseName } from '../ui/words.ts';

type Repository = OutputOf<'board_repositories'>[number];

const STANDINGS = {
  writing: 'Writing',
  out_of_sight: 'In another PID namespace',
  claimed: 'Claimed',
  unreviewed: 'Left a change that is not approved',
};

export function RepositoriesPage({ workspace }: { workspace: string }): VNode {
  return (
    <div class="page">
      <h1>Repositories</h1>
      <p class="muted">One task writes a repository at a time, from its author's start until it completes.</p>
      <Loaded query={useQuery(workspace, 'board_repositories', {}, { pause: 1000 })}>
        {(all) =>
          all.length > 0 ? (
            all.map((repository) => <RepositoryPanel key={repository.path} workspace={workspace} {...repository} />)
          ) : (
            <Empty title="No task has worked in a repository" command="taskgate run TASK --repo DIR" />
          )
        }
      </Loaded>
    </div>
  );
}

function RepositoryPanel({ workspace, path, holds, isolated, problem }: Repository & { workspace: string }): VNode {
  const isFree = holds.length === 0 && !problem;
  const state = (
    <>
      <span class="mono path">{path}</span>
      <Tag tone={isFree ? 'done' : 'blocked'}>{isFree ? 'Free' : problem ? 'Unknown' : 'Held'}</Tag>
    </>
  );
  return (
    <Panel title={baseName(path)} aside={state}>
      {problem && <Problem text={problem} />}
      <ul class="rows">
        {holds.map((hold) => (
          <Hold key={`${hold.workspace} ${hold.id}`} {...hold} />
        ))}
        {isFree && <li class="muted">No task holds it, so any may start here.</li>}
        {isolated.length > 0 && (
          <li class="stack">
            <p class="muted">In private checkouts, which hold it only while they land</p>
            {isolated.map((task) => (
              <TaskLink key={task.id} workspace={workspace} task={task} />
            ))}
          </li>
        )}
      </ul>
    </Panel>
  );
}

function Hold({ workspace: root, id, title, since, standing, what_frees_it }: Repository['holds'][number]): VNode {
  const served = useSite().workspaces.find((each) => each.root === root);
  return (
    <li class="stack">
      <div class="line wrap">
        {served ? <TaskLink workspace={served.name} task={{ id, title }} /> : <strong>{`#${id} ${title}`}</strong>}
        <Tag tone={standing === 'unreviewed' ? 'blocked' : 'implementation'}>{STANDINGS[standing]}</Tag>
        <span class="end muted">
          Held for <Ago at={since} suffix="" />
        </span>
      </div>
      <p class="why">
        <Message text={what_frees_it} />
      </p>
    </li>
  );
}
