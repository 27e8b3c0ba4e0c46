import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { SiteContext } from '../data/access.ts';
import { connection, followEvents } from '../data/events.ts';
import { useQuery } from '../data/query.ts';
import { session } from '../data/session.ts';
import { useStore } from '../data/store.ts';
import { OpenDialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/parts.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { Pages } from './pages.tsx';
import { SignIn } from './sign-in.tsx';

export function App(): VNode {
  const { token, refused } = useStore(session);
  return token ? <SignedIn key={token} /> : <SignIn refused={refused} />;
}

function SignedIn(): VNode {
  useLayoutEffect(followEvents, []);
  const me = useQuery(undefined, 'whoami', {});
  const workspaces = useQuery(undefined, 'workspace_list', { all: true });
  const data = me.data && workspaces.data && { me: me.data, workspaces: workspaces.data };
  return (
    <Loaded query={{ data, error: me.error ?? workspaces.error }}>
      {(site) => (
        <SiteContext.Provider value={site}>
          <Disconnected />
          <Pages />
          <OpenDialog />
          <Toasts />
        </SiteContext.Provider>
      )}
    </Loaded>
  );
}

function Disconnected(): VNode | null {
  if (useStore(connection) !== 'lost') return null;
  return (
    <p class="disconnected" role="alert">
      <strong>Disconnected.</strong> This may be out of date. Runs go on, and the board catches up when the server is
      back.
    </p>
  );
}
