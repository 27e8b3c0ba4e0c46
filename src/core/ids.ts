import { sha256 } from '@noble/hashes/sha2.js';

// Neither of these uses node:crypto, because loading it takes a quarter of a short command's time.

/** 32 random hex digits. An id is no secret: tokens are made elsewhere. */
export function randomId(): string {
  const word = (): string =>
    Math.floor(Math.random() * 2 ** 32)
      .toString(16)
      .padStart(8, '0');
  return word() + word() + word() + word();
}

export function digest(content: string | Uint8Array): string {
  return `sha256:${Buffer.from(sha256(Buffer.from(content))).toString('hex')}`;
}
