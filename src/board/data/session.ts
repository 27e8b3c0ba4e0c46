import { navigate } from './route.ts';
import { Store } from './store.ts';

const KEY = 'taskgate-token';

export const session = new Store<{ token: string | null; refused: boolean }>({ token: null, refused: false });

const tabs = new BroadcastChannel(KEY);

/**
 * Takes the token out of the address. It lasts as long as the tab, because another program may later serve this same
 * port and could read anything kept for longer. A new tab asks the open ones for it.
 */
export function startSession(): void {
  const address = new URL(location.href);
  const token = address.searchParams.get('token') || sessionStorage.getItem(KEY);
  address.searchParams.delete('token');
  navigate(address.href, { replace: true });

  tabs.onmessage = ({ data }: MessageEvent<{ token?: string; signOut?: true }>): void => {
    if (data.signOut) keep(null);
    else if (data.token) session.value.token || keep(data.token);
    else if (session.value.token) tabs.postMessage({ token: session.value.token });
  };
  if (token) signIn(token);
  else tabs.postMessage({});
}

/** People paste the whole link as often as the token. */
export function signIn(text: string): void {
  const token = /token=([^&#\s]+)/.exec(text)?.[1] ?? text.trim();
  if (!/^[\w.~-]+$/.test(token)) return void keep(null, true);
  keep(token);
  tabs.postMessage({ token });
}

export function signOut(): void {
  keep(null);
  tabs.postMessage({ signOut: true });
}

/** A late answer about an older token says nothing of the present one. */
export function refuseToken(token: string | null): void {
  if (token && token === session.value.token) keep(null, true);
}

function keep(token: string | null, refused = false): void {
  if (token) sessionStorage.setItem(KEY, token);
  else sessionStorage.removeItem(KEY);
  session.set({ token, refused });
}
