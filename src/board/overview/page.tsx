import type { VNode } from 'preact';
import { useCallback, useState } from 'preact/hooks';
import { useOpenWorkspaces } from '../data/access.ts';
import { Empty } from '../ui/parts.tsx';
import { Needs } from './needs.tsx';
import { type Overview, WorkspaceCard } from './workspace-card.tsx';

export function OverviewPage(): VNode {
  const names = useOpenWorkspaces();
  const [loaded, setLoaded] = useState(new Map<string, Overview>());
  const keep = useCallback((name: string, data: Overview) => setLoaded((all) => new Map(all).set(name, data)), []);
  if (names.length === 0) {
    return (
      <Empty title="No workspaces yet" command="taskgate workspace create GIT_URL">
        An admin adds one on the admin page, or in a terminal.
      </Empty>
    );
  }
  const overviews = [...loaded].filter(([name]) => names.includes(name));
  return (
    <div class="page">
      <h1>Overview</h1>
      <Needs overviews={overviews.sort(([a], [b]) => names.indexOf(a) - names.indexOf(b))} of={names.length} />
      <div class="workspaces">
        {names.map((name) => (
          <WorkspaceCard key={name} workspace={name} onLoad={keep} />
        ))}
      </div>
    </div>
  );
}
