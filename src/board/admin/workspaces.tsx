import type { VNode } from 'preact';
import { change } from '../actions/change.ts';
import { useSite } from '../data/access.ts';
import type { Workspace } from '../data/api.ts';
import { pathTo } from '../data/route.ts';
import { Concurrency } from '../drain/dialogs.tsx';
import { openDialog } from '../ui/dialog.tsx';
import { ActionButton, Field, FormDialog, type Values } from '../ui/form.tsx';
import { Tag } from '../ui/marks.tsx';
import { Panel } from '../ui/parts.tsx';

export function Workspaces(): VNode {
  const { workspaces } = useSite();
  const add = (
    <button type="button" onClick={() => openDialog(<AddWorkspace />)}>
      Add a workspace
    </button>
  );
  return (
    <Panel title="Workspaces" aside={add}>
      {workspaces.length === 0 && <p class="none">None yet. Add one from a git URL.</p>}
      <ul class="rows">
        {workspaces.map((workspace) => (
          <Row key={workspace.name} {...workspace} />
        ))}
      </ul>
    </Panel>
  );
}

function Row(workspace: Workspace): VNode {
  const { name, url, root, archived, continuous_drain } = workspace;
  const toggle = (): Promise<unknown> => change(undefined, 'workspace_archive', { workspace: name, restore: archived });
  const confirm = (
    <FormDialog title={`Archive ${name}`} action="Archive it" danger submit={toggle}>
      <p>Its continuous drain stops, and it refuses changes until it is restored. Nothing is deleted.</p>
    </FormDialog>
  );
  return (
    <li class="line wrap">
      <a class="task-link" href={pathTo(name, 'board')}>
        {name}
      </a>
      {archived && <Tag>Archived</Tag>}
      {continuous_drain && <Tag tone="implementation">Draining, {continuous_drain} at a time</Tag>}
      <span class="muted mono path">{url ?? root}</span>
      <div class="actions end">
        {archived ? (
          <ActionButton label="Restore" act={toggle} />
        ) : (
          <>
            <button type="button" onClick={() => openDialog(<ContinuousDrain {...workspace} />)}>
              Continuous drain
            </button>
            <button type="button" onClick={() => openDialog(confirm)}>
              Archive
            </button>
          </>
        )}
      </div>
    </li>
  );
}

function AddWorkspace(): VNode {
  const submit = (value: Values): Promise<unknown> => {
    const input = { url: value('url'), name: value('name') || undefined, branch: value('branch') || undefined };
    return change(undefined, 'workspace_create', input, 'Cloned.');
  };
  return (
    <FormDialog title="Add a workspace" action="Clone" submit={submit}>
      <Field name="url" label="Git URL" hint="It is cloned with the server's own git credentials." required />
      <div class="field-row">
        <Field name="name" label="Name" placeholder="The repository's" />
        <Field name="branch" label="Branch" placeholder="Its default" />
      </div>
    </FormDialog>
  );
}

function ContinuousDrain({ name, continuous_drain }: Workspace): VNode {
  const submit = (value: Values): Promise<unknown> =>
    change(undefined, 'workspace_drain', { workspace: name, concurrency: Number(value('concurrency')) });
  return (
    <FormDialog title={`Continuous drain of ${name}`} action="Apply" submit={submit}>
      <p>It runs each task as it becomes ready, and lands it on the workspace's branch.</p>
      <Concurrency initial={continuous_drain ?? 2} min={0} hint="0 switches it off." />
    </FormDialog>
  );
}
