import { printable } from '../core/text.ts';
import type { Progress } from '../operations/operation.ts';
import { printText, STDERR, write } from './output.ts';

let status: string[] = [];

/** On a terminal the status is redrawn below the events. Elsewhere only the events are printed. */
export function showProgress({ kind, text }: Progress): void {
  if (kind === 'status' && !process.stderr.isTTY) return;
  let drawn = erasure();
  if (kind === 'status')
    status = printable(text)
      .split('\n')
      .slice(-Math.max(1, (process.stderr.rows || 24) - 2));
  else {
    write(STDERR, drawn);
    printText(STDERR, text);
    drawn = '';
  }
  // Wrapping is off while drawing, so that each line takes one row and all of them can be erased.
  // A line that is too long then has its last letter in the last column, so that letter is a space.
  if (status.length > 0) write(STDERR, `${drawn}\x1b[?7l\x1b[2m${status.join(' \n')} \x1b[0m\x1b[?7h`);
}

export function clearProgress(): void {
  write(STDERR, erasure());
  status = [];
}

function erasure(): string {
  return status.length > 0 ? `${'\x1b[A'.repeat(status.length - 1)}\r\x1b[J` : '';
}
