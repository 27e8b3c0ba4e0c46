import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { Store, useStore } from '../data/store.ts';
import { Message } from './parts.tsx';

type Toast = { text: string; kind: 'done' | 'notice' | 'bad' };

const toasts = new Store<Toast[]>([]);

/** Only a plain confirmation leaves by itself. A warning may hold a command that the user needs. */
export function toast(text: string, kind: Toast['kind'] = 'done'): void {
  const added = { text, kind };
  toasts.set([...toasts.value.filter((other) => other.text !== text).slice(-3), added]);
  if (kind === 'done') setTimeout(() => dismiss(added), 4000);
}

export function Toasts(): VNode {
  return (
    <div class="toasts" role="status">
      {useStore(toasts).map((each) => (
        <div class={`toast ${each.kind}`} key={each.text}>
          <p>
            <Message text={each.text} />
          </p>
          <button type="button" class="icon" aria-label="Dismiss" onClick={() => dismiss(each)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}

function dismiss(gone: Toast): void {
  toasts.set(toasts.value.filter((each) => each !== gone));
}
