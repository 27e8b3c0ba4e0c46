import { Columns3, FolderGit2, Inbox, Keyboard, LogOut, Plus, Settings, Waypoints, Workflow } from 'lucide-preact';
import type { VNode } from 'preact';
import { CreateTask } from '../actions/create-task.tsx';
import { useMay, useSite } from '../data/access.ts';
import { connection } from '../data/events.ts';
import { navigate, pathTo } from '../data/route.ts';
import { signOut } from '../data/session.ts';
import { useStore } from '../data/store.ts';
import { openDialog } from '../ui/dialog.tsx';
import { KeysHelp, useKeys } from './keys.tsx';
import { NeedCount } from './need-count.tsx';
import { ThemeButton } from './theme.tsx';

const VIEWS = [
  ['board', 'Board', Columns3],
  ['graph', 'Graph', Waypoints],
  ['drain', 'Drain', Workflow],
  ['repositories', 'Repositories', FolderGit2],
] as const;

export function Header({ workspace, place }: { workspace: string | undefined; place: string }): VNode {
  const { me, workspaces } = useSite();
  const may = useMay(workspace);
  const section = place === 'tasks' ? 'board' : place;
  const links = [
    { view: 'overview', label: 'Overview', Icon: Inbox, href: '/overview' },
    ...(workspace ? VIEWS.map(([view, label, Icon]) => ({ view, label, Icon, href: pathTo(workspace, view) })) : []),
  ];
  const create = workspace && may('task_create') ? () => openDialog(<CreateTask workspace={workspace} />) : undefined;
  const help = (): void => openDialog(<KeysHelp />);
  useKeys({
    ...Object.fromEntries(links.map(({ href }, index) => [index + 1, () => navigate(href)])),
    c: create,
    '?': help,
  });
  const choices = workspaces.filter(({ name, archived }) => !archived || name === workspace);
  const switchTo = (name: string): void =>
    navigate(pathTo(name, VIEWS.find(([view]) => view === section)?.[0] ?? 'board'));

  return (
    <header class="top">
      <img src="/board/icon.svg" alt="Taskgate" width="22" height="22" />
      {choices.length > 1 ? (
        <select aria-label="Workspace" value={workspace} onChange={(event) => switchTo(event.currentTarget.value)}>
          {choices.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      ) : (
        <strong>{workspace ?? 'Taskgate'}</strong>
      )}
      <nav aria-label="Views">
        {links.map(({ view, label, Icon, href }) => (
          <a key={view} href={href} aria-current={view === section ? 'page' : undefined}>
            <Icon />
            {label}
            {view === 'overview' && <NeedCount />}
          </a>
        ))}
      </nav>
      <Connection />
      <button
        type="button"
        class="icon wide-only"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts"
        onClick={help}
      >
        <Keyboard />
      </button>
      <ThemeButton />
      {me.hosted && may('user_list') && (
        <a class="button icon" href="/admin" aria-label="Admin" title="Admin">
          <Settings />
        </a>
      )}
      {me.hosted && (
        <button type="button" class="quiet" aria-label={`Sign out ${me.name}`} title={me.role} onClick={signOut}>
          <span class="wide-only">{me.name}</span>
          <LogOut />
        </button>
      )}
      {create && (
        <button type="button" class="primary" aria-label="New task" onClick={create}>
          <Plus />
          <span class="wide-only">New task</span>
        </button>
      )}
    </header>
  );
}

function Connection(): VNode {
  const state = useStore(connection);
  return (
    <span class={`connection ${state}`}>{{ connecting: 'Connecting', live: 'Live', lost: 'Offline' }[state]}</span>
  );
}
