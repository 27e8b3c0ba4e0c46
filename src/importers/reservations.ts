import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { parse } from '../core/schema.ts';
import { readText } from '../store/read.ts';
import type { Row } from '../tasks/rows.ts';
import { isTaskFolder } from '../workspace/own-files.ts';
import { MAX_FILE_BYTES, parseJson } from './input.ts';

/**
 * An import publishes its highest-numbered task first, which keeps every lower number from anyone else. This file in
 * that task's folder lists who gets each, so that a second import, racing or resuming, uses the same numbers.
 */
export const RESERVATION_FILE = '.import.json';

export type Reservation = { path: string; numbers: [uid: string, id: number][] };

const Numbers = z.array(z.tuple([z.string(), z.int()]));

export function readReservations(root: string, rows: Row[]): Reservation[] {
  return rows.flatMap((row) => {
    const path = `${root}/${row.path}/${RESERVATION_FILE}`;
    const text = existsSync(path) ? readText(path, MAX_FILE_BYTES) : undefined;
    return text === undefined ? [] : [{ path, numbers: parse(Numbers, parseJson(text, path), path, 'invalid_file') }];
  });
}

export function removeFulfilled(root: string, reservations: Reservation[]): void {
  for (const { path, numbers } of reservations) {
    const ids = new Set(numbers.map(([, id]) => id));
    if (takenAmong(root, ids).size === ids.size) rmSync(path, { force: true });
  }
}

export function takenAmong(root: string, ids: Set<number>): Set<number> {
  const names = readdirSync(join(root, 'tasks')).filter(
    (name) => ids.has(Number.parseInt(name, 10)) && isTaskFolder(root, name),
  );
  return new Set(names.map((name) => Number.parseInt(name, 10)));
}
