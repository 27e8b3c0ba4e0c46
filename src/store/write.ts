import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Replaces a file that has one writer at a time. Readers, and a crash, see the old content or the new. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  makeDirectory(dirname(path));
  const draft = draftPath(path);
  try {
    writeSynced(draft, content);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  syncDirectory(dirname(path));
}

export function replaceJson(path: string, value: unknown): void {
  replaceFile(path, jsonText(value));
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Creates a new file and syncs its content. The caller syncs the folder. */
export function writeSynced(path: string, content: string | Uint8Array): void {
  const fd = openSync(path, 'wx');
  try {
    writeFileSync(fd, content);
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function makeDirectory(path: string): void {
  const first = mkdirSync(path, { recursive: true });
  for (let made = path; first && made.length >= first.length; made = dirname(made)) syncDirectory(dirname(made));
}

/** A new name survives a power cut only once its folder is synced. */
export function syncDirectory(path: string): void {
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function draftPrefix(path: string): string {
  return `.${basename(path)}.draft-`;
}

export function draftPath(path: string): string {
  return join(dirname(path), `${draftPrefix(path)}${process.pid}-${Math.random().toString(36).slice(2)}`);
}
