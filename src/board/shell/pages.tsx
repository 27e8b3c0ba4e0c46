import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { AdminPage } from '../admin/page.tsx';
import { ColumnsPage } from '../columns/page.tsx';
import { useOpenWorkspaces, useSite } from '../data/access.ts';
import { address, navigate, pathTo } from '../data/route.ts';
import { useStore } from '../data/store.ts';
import { DrainPage } from '../drain/page.tsx';
import { GraphPage } from '../graph/page.tsx';
import { OverviewPage } from '../overview/page.tsx';
import { RepositoriesPage } from '../repositories/page.tsx';
import { TaskPage } from '../task/page.tsx';
import { Empty } from '../ui/parts.tsx';
import { sentence } from '../ui/words.ts';
import { Header } from './header.tsx';

const VIEWS = new Map([
  ['board', ColumnsPage],
  ['graph', GraphPage],
  ['drain', DrainPage],
  ['repositories', RepositoriesPage],
]);

export function Pages(): VNode {
  const { workspaces } = useSite();
  const { pathname, search } = useStore(address);
  const [top, name, view = 'board', task] = pathname.split('/').filter(Boolean);
  const open = useOpenWorkspaces();
  const named = workspaces.find((each) => encodeURIComponent(each.name) === name)?.name;
  const last = useRef(named);
  last.current = named ?? last.current;
  const workspace = last.current ?? open[0];
  const place = (top === 'w' ? view : top) ?? '';

  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!top)
      navigate(open.length === 1 && workspace ? pathTo(workspace, 'board') + search : '/overview', { replace: true });
    document.title = [task ? `#${task}` : sentence(place), named, 'Taskgate'].filter(Boolean).join(' · ');
    main.current?.focus();
  }, [pathname]);

  const page = (): VNode | null => {
    if (!top) return null;
    if (top === 'overview') return <OverviewPage />;
    if (top === 'admin') return <AdminPage />;
    if (named && view === 'tasks' && task) return <TaskPage workspace={named} task={task} />;
    const View = VIEWS.get(view);
    if (named && View) return <View workspace={named} />;
    return (
      <Empty title={named ? 'There is no such page' : 'This server has no such workspace'}>
        <a href="/overview">Go to the overview</a>
      </Empty>
    );
  };
  return (
    <>
      <Header workspace={workspace} place={place} />
      <main ref={main} key={pathname} tabIndex={-1}>
        {page()}
      </main>
    </>
  );
}
