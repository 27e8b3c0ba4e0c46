import { oneLine, printable } from '../core/text.ts';
import type { Progress } from '../operations/operation.ts';
import { printText, STDERR, write } from './output.ts';

const ERASE_LINE = '\r\x1b[K';

let status = '';

/** On a terminal the status is one line, redrawn below the events. Elsewhere only the events are printed. */
export function showProgress({ kind, text }: Progress): void {
  if (kind === 'status' && !process.stderr.isTTY) return;
  if (status) write(STDERR, ERASE_LINE);
  if (kind === 'status') status = printable(oneLine(text, (process.stderr.columns || 80) - 1));
  else printText(STDERR, text);
  // Wrapping is off while drawing, because wide characters could spill onto a line that is never erased.
  if (status) write(STDERR, `\x1b[?7l\x1b[2m${status}\x1b[0m\x1b[?7h`);
}

export function clearProgress(): void {
  if (status) write(STDERR, ERASE_LINE);
  status = '';
}
