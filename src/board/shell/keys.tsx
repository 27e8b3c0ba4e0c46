import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Dialog } from '../ui/dialog.tsx';
import { Facts } from '../ui/parts.tsx';

const KEYS = {
  'Change view': ['1', '2', '3', '4', '5'],
  'New task': ['c'],
  Search: ['/'],
  'Move between cards': ['←', '↓', '↑', '→', 'h', 'j', 'k', 'l'],
  'Open a card': ['Enter'],
  'Edit the task': ['e'],
  'Send a form': ['Ctrl', 'Enter'],
  'Close a dialog, or leave the search': ['Esc'],
};

/** Single keys act only while the user is not typing and no dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const action = actions[event.key];
      const isBusy = (event.target as Element).closest('input, textarea, select') || document.querySelector('dialog');
      if (!action || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}

export function KeysHelp(): VNode {
  const rows = Object.entries(KEYS).map(([what, keys]) => [what, keys.map((key) => <kbd key={key}>{key}</kbd>)]);
  return (
    <Dialog title="Keyboard shortcuts">
      <Facts of={Object.fromEntries(rows)} />
    </Dialog>
  );
}
