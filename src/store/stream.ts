import { closeSync, fsyncSync, futimesSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { statIfPresent, withFile } from './read.ts';
import { draftPath, makeDirectory, syncDirectory } from './write.ts';

const CHUNK_BYTES = 32 * 1024;
const MAX_LINE_BYTES = 2 * 1024 * 1024;
const NEWLINE = 10;

/** Reads a file of any size in bounded memory, and gives the offset reached. The chunk is reused between calls. */
export function eachChunk(path: string, use: (chunk: Buffer) => void, from = 0, limit = Infinity): number {
  let offset = from;
  withFile(path, (fd, size) => {
    if (size <= from) return;
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    while (offset < Math.min(size, from + limit)) {
      const read = readSync(fd, buffer, 0, CHUNK_BYTES, offset);
      if (read === 0) return;
      offset += read;
      use(buffer.subarray(0, read));
    }
  });
  return offset;
}

export type LineFollower = {
  /** Passes on the whole lines written since the last call, up to about `limit` bytes. True if it read anything. */
  advance(limit?: number): boolean;
  /** Once the writer has gone: passes on the rest, with a last line that was never ended. */
  finish(): void;
};

/**
 * Follows a growing file. A line is cut at 2 MiB, so that no output can grow the reader. What lies more than `backlog`
 * bytes before the end is passed over.
 */
export function followLines(path: string, use: (line: string) => void, from = 0, backlog = Infinity): LineFollower {
  let offset = from;
  // One buffer for every line that spans chunks. Its pages take no memory until they are written.
  const pending = Buffer.allocUnsafe(MAX_LINE_BYTES);
  let [pendingBytes, uncollected] = [0, 0];
  const hold = (part: Buffer): void => {
    pendingBytes += part.copy(pending, pendingBytes);
  };
  const flush = (): void => {
    // V8 would let tens of megabytes of long lines pile up. The watcher, which must stay small, offers `gc`.
    if (pendingBytes > CHUNK_BYTES) uncollected += pendingBytes;
    if (uncollected > MAX_LINE_BYTES / 4) {
      uncollected = 0;
      globalThis.gc?.();
    }
    const line = pending.toString('utf8', 0, pendingBytes);
    pendingBytes = 0;
    use(line);
  };
  const split = (chunk: Buffer): void => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (pendingBytes === 0) use(chunk.toString('utf8', start, end));
      else {
        hold(chunk.subarray(start, end));
        flush();
      }
      start = end + 1;
    }
    hold(chunk.subarray(start));
  };
  const advance = (limit = Infinity): boolean => {
    const before = offset;
    const start = (statIfPresent(path)?.size ?? 0) - backlog;
    if (start > offset) [offset, pendingBytes] = [start, 0];
    offset = eachChunk(path, split, offset, limit);
    return offset > before;
  };
  return {
    advance,
    finish() {
      advance();
      if (pendingBytes > 0) flush();
    },
  };
}

/** Like `replaceFile`, from about the first `limit` bytes of another file and with a chosen modification time. */
export function replaceWithCopy(path: string, source: string, modified: Date, limit: number): void {
  makeDirectory(dirname(path));
  const draft = draftPath(path);
  const fd = openSync(draft, 'wx');
  try {
    eachChunk(source, (chunk) => writeFileSync(fd, chunk), 0, limit);
    futimesSync(fd, modified, modified);
    fsyncSync(fd);
    renameSync(draft, path);
  } finally {
    closeSync(fd);
    rmSync(draft, { force: true });
  }
  syncDirectory(dirname(path));
}
