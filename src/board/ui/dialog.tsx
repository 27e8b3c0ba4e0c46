import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Store, useStore } from '../data/store.ts';

/** Kept outside the views, so that a live update never takes a half-filled form away. */
const open = new Store<VNode | null>(null);

export const openDialog = (dialog: VNode): void => open.set(dialog);
export const closeDialog = (): void => open.set(null);

export function OpenDialog(): VNode | null {
  return useStore(open);
}

export function Dialog({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>('input, textarea, select, [type=submit]')?.focus();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog ref={element} aria-label={title} onClose={closeDialog}>
      <header>
        <h2>{title}</h2>
        <button type="button" class="icon" aria-label="Close" onClick={closeDialog}>
          <X />
        </button>
      </header>
      {children}
    </dialog>
  );
}
