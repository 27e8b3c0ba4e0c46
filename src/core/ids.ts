import { createHash, randomUUID } from 'node:crypto';

/** 32 random hex digits. */
export function randomId(): string {
  return randomUUID().replaceAll('-', '');
}

export function digest(content: string | Uint8Array): string {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}
