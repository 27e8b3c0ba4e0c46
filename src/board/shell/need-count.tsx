import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useOpenWorkspaces } from '../data/access.ts';
import { useQuery } from '../data/query.ts';

/** How much needs a person, in all the workspaces. */
export function NeedCount(): VNode {
  const names = useOpenWorkspaces();
  const [counts, setCounts] = useState(new Map<string, number>());
  const total = names.reduce((sum, name) => sum + (counts.get(name) ?? 0), 0);
  return (
    <>
      {names.map((name) => (
        <Counter key={name} workspace={name} tell={(count) => setCounts((all) => new Map(all).set(name, count))} />
      ))}
      {total > 0 && <span class="badge">{total > 99 ? '99+' : total}</span>}
    </>
  );
}

/** The server answers one request at a time, so this lets the view that the user is reading go first. */
function Counter({ workspace, tell }: { workspace: string; tell(count: number): void }): null {
  const { data } = useQuery(workspace, 'board_overview', {}, { pause: 2000, delay: 400 });
  const count = data ? data.needs_total + data.warnings.length : 0;
  useLayoutEffect(() => tell(count), [count]);
  return null;
}
