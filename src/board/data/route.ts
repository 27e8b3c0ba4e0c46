import { Store, useStore } from './store.ts';

export const address = new Store(new URL(location.href));

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', to);
  address.set(new URL(location.href));
}

export function pathTo(workspace: string, ...rest: (string | number)[]): string {
  return `/w/${[workspace, ...rest].map(encodeURIComponent).join('/')}`;
}

/** The present address with some of its query changed. Empty text removes a key. */
function withParams(changes: Record<string, string>): string {
  const next = new URL(address.value);
  for (const [key, value] of Object.entries(changes)) {
    if (value) next.searchParams.set(key, value);
    else next.searchParams.delete(key);
  }
  return next.pathname + next.search;
}

export function useParam(key: string): [string, (value: string) => void] {
  const value = useStore(address).searchParams.get(key) ?? '';
  return [value, (next) => navigate(withParams({ [key]: next }), { replace: true })];
}

/** Plain links move between views without loading the page again. */
export function followLinks(): void {
  addEventListener('popstate', () => address.set(new URL(location.href)));
  addEventListener('click', (event) => {
    const link = (event.target as Element).closest('a[href^="/"]');
    if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(link.getAttribute('href') as string, { replace: link.hasAttribute('data-replace') });
  });
}
