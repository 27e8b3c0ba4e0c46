import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { OperationName, OutputOf, Workspace } from './api.ts';

export type Site = { me: OutputOf<'whoami'>; workspaces: Workspace[] };

export const SiteContext = createContext(undefined as unknown as Site);

export function useSite(): Site {
  return useContext(SiteContext);
}

/** The names of the workspaces that are not archived. */
export function useOpenWorkspaces(): string[] {
  return useSite().workspaces.flatMap(({ name, archived }) => (archived ? [] : name));
}

/** Only decides which controls to show. The server decides what is allowed. */
export function useMay(workspace?: string): (operation: OperationName) => boolean {
  const { me, workspaces } = useSite();
  const isArchived = workspaces.some(({ name, archived }) => archived && name === workspace);
  return (operation) => me.operations.includes(operation) && (!isArchived || operation.endsWith('_stop'));
}
