import * as z from 'zod/mini';
import { appendRecord, readRecords } from '../store/lines.ts';
import { drainFile } from './report/record.ts';

/** What others have asked of a running drain. */
const Control = z.object({ stop: z.optional(z.boolean()), concurrency: z.optional(z.int().check(z.positive())) });
export type Control = z.output<typeof Control>;

export function askDrain(root: string, id: string, request: Control): void {
  appendRecord(drainFile(root, id, 'control'), request);
}

export function readControl(root: string, id: string): Control {
  return Object.assign({}, ...readRecords(drainFile(root, id, 'control'), Control));
}
