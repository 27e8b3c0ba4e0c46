import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../core/text.ts';
import { timestamp } from '../core/time.ts';
import { appendLine } from '../store/lines.ts';
import type { TaskLocation } from './task.ts';

export function tracePath({ dir }: TaskLocation): string {
  return join(dir, 'trace.md');
}

/** Adds to the task's story for people. No decision is ever read from it. */
export function trace(task: TaskLocation, ...events: string[]): void {
  if (events.length === 0) return;
  const heading = existsSync(tracePath(task)) ? [] : ['# Trace', ''];
  const lines = events.map((event) => `- ${timestamp()} ${oneLine(event, 1000)}`);
  appendLine(tracePath(task), [...heading, ...lines].join('\n'));
}
