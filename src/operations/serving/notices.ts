import type { Progress } from '../operation.ts';

/** As it is encoded, this fits in the buffer that a proxy keeps for headers. */
const MAX_ENCODED = 3000;

/** The latest of the lines that a command would have printed beside its result. */
export class Notices {
  readonly lines: string[] = [];

  readonly add = ({ kind, text }: Progress): void => {
    if (kind !== 'event') return;
    let line = text.slice(0, MAX_ENCODED);
    while (size([line]) > MAX_ENCODED) line = `${line.slice(0, line.length * 0.8)}…`;
    this.lines.push(line);
    while (size(this.lines) > MAX_ENCODED) this.lines.shift();
  };
}

function size(lines: string[]): number {
  return encodeURIComponent(JSON.stringify(lines)).length;
}
