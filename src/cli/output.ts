import { writeSync } from 'node:fs';
import { hasCode } from '../core/errors.ts';
import { printable } from '../core/text.ts';

export const STDOUT = 1;
export const STDERR = 2;

export function printText(fd: number, text: string): void {
  if (text) write(fd, `${printable(text).replace(/\n$/, '')}\n`);
}

export function printJson(value: unknown, oneLine = false): void {
  // Nobody reads hundreds of rows by eye, and indenting them takes as long as finding them.
  const indent = oneLine || (Array.isArray(value) && value.length >= 100) ? 0 : 2;
  write(STDOUT, `${JSON.stringify(value, null, indent)}\n`);
}

/** Writes to the descriptor itself: setting up process.stdout for a pipe takes a tenth of a short command's time. */
export function write(fd: number, text: string): void {
  const buffer = Buffer.from(text);
  for (let written = 0; written < buffer.length; ) {
    try {
      written += writeSync(fd, buffer, written);
    } catch (error) {
      // The reader has left, as `head` does, or the terminal has closed.
      if (hasCode(error, 'EPIPE', 'EIO')) process.exit();
      if (!hasCode(error, 'EAGAIN')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
