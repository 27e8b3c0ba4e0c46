import { randomBytes } from 'node:crypto';

/** 192 random bits, so a plain digest is enough to store it by. `pre-push` knows it by its shape. */
export function newToken(kind: 'user' | 'link' | 'project' | 'grant'): string {
  return `tg_${kind}_${randomBytes(24).toString('hex')}`;
}
