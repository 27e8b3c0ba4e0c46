import { formatDuration } from '../../core/time.ts';
import type { Column, OutputOf } from '../data/api.ts';

export const COLUMNS: Record<Column, string> = {
  waiting: 'Waiting',
  ready: 'Ready',
  implementation: 'Implementation',
  review: 'Review',
  blocked: 'Blocked',
  done: 'Done',
};

export const PRIORITIES = ['urgent', 'high', 'medium', 'low'] as const;

const REASONS = new Map([
  ['awaiting_landing', 'Ready to land'],
  ['dead_end', 'Can never start'],
  ['no_verdict', 'No usable verdict'],
  ['unreadable', 'Damaged file'],
]);

/** `budget_spent` is "Budget spent". */
export function sentence(word: string): string {
  return REASONS.get(word) ?? word.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}

export const count = (amount: number): string => amount.toLocaleString('en');

export const tokens = (amount: number): string => amount.toLocaleString('en', { notation: 'compact' });

export const money = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;

export function spending({ seconds, tokens: used, cost_usd }: OutputOf<'board_overview'>['spent']): string {
  const parts = [
    formatDuration(seconds),
    used !== null && `${tokens(used)} tokens`,
    cost_usd !== null && money(cost_usd),
  ];
  return parts.filter(Boolean).join(' · ');
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

export const baseName = (path: string): string => path.split('/').at(-1) || path;

export function itemsOf(text: string, separator: RegExp): string[] {
  return text.split(separator).flatMap((item) => item.trim() || []);
}
