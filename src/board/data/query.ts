import { useLayoutEffect, useState } from 'preact/hooks';
import { type ApiError, call, type InputOf, type OperationName, type OutputOf } from './api.ts';
import { changes, sleep } from './events.ts';

export type Query<Data> = { data?: Data; error?: ApiError };

type Options = {
  /** The least time between two loads, in milliseconds. */
  pause?: number;
  /** How long to wait before loading, in milliseconds. */
  delay?: number;
  /** Load again after each pause, for what no event announces. */
  poll?: boolean;
  /** Given, it loads again only when this changes, or after a failure. */
  version?: string;
};

/**
 * An operation's result, kept current. One request is in flight at most, and whatever changes meanwhile is one more.
 * The last result stays while the next loads, so give a component a `key` where that result would mislead.
 */
export function useQuery<Name extends OperationName>(
  workspace: string | undefined,
  name: Name,
  input: InputOf<Name>,
  { pause = 50, delay, poll = false, version }: Options = {},
): Query<OutputOf<Name>> {
  const [query, setQuery] = useState<Query<OutputOf<Name>>>({});

  useLayoutEffect(() => {
    const state = { wanted: false, loading: false, failed: false, ended: false };
    const load = async (): Promise<void> => {
      state.wanted = true;
      if (state.loading) return;
      state.loading = true;
      if (delay) await sleep(delay);
      while (state.wanted && !state.ended) {
        state.wanted = poll;
        const next: Query<OutputOf<Name>> = await call(workspace, name, input).then(
          (data) => ({ data }),
          (error) => ({ error }),
        );
        if (state.ended) return;
        state.failed = next.error !== undefined;
        setQuery(({ data }) => ({ data, ...next }));
        await sleep(pause);
      }
      state.loading = false;
    };
    void load();
    const unsubscribe = changes.subscribe((change) => {
      const concerns = change.workspace === undefined || change.workspace === workspace;
      if (concerns && (version === undefined || state.failed)) void load();
    });
    return () => {
      state.ended = true;
      unsubscribe();
    };
  }, [workspace, name, JSON.stringify(input), poll, version]);

  return query;
}
