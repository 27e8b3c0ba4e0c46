import { useLayoutEffect } from 'preact/hooks';
import { useKeys } from '../shell/keys.tsx';

export function useCardKeys(): void {
  const left = (): void => move(-1, 0);
  const down = (): void => move(0, 1);
  const up = (): void => move(0, -1);
  const right = (): void => move(1, 0);
  useKeys({ ArrowLeft: left, ArrowDown: down, ArrowUp: up, ArrowRight: right, h: left, j: down, k: up, l: right });

  // A card that changes column is a new element, and the focus follows it there.
  const focused = document.activeElement?.closest('.card')?.id;
  useLayoutEffect(() => {
    if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
  });
}

function move(across: number, along: number): void {
  const columns = [...document.querySelectorAll('.column')]
    .map((column) => [...column.querySelectorAll<HTMLElement>('.card')].filter((card) => card.checkVisibility()))
    .filter((cards) => cards.length > 0);
  const current = document.activeElement as HTMLElement;
  const at = columns.findIndex((cards) => cards.includes(current));
  const row = columns[at]?.indexOf(current) ?? 0;
  const target = at < 0 ? columns[0] : columns[at + across];
  target?.[at < 0 ? 0 : Math.min(row + along, target.length - 1)]?.focus();
}
