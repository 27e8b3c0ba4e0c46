import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/ids.ts';
import { replaceFile } from '../store/write.ts';
import { userStateDir } from './user-state.ts';

// A task's files may have come from a clone, or from an agent that can edit the workspace. So code that runs unconfined
// is never run on their word alone: that the user named it is recorded outside every workspace.

export function recordConsent(subject: string): void {
  if (!hasConsent(subject)) replaceFile(pathOf(subject), `${subject}\n`);
}

export function hasConsent(subject: string): boolean {
  return existsSync(pathOf(subject));
}

function pathOf(subject: string): string {
  return join(userStateDir(), 'consents', digest(subject).replace('sha256:', ''));
}
