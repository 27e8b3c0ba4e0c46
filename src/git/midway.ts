import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from './repository.ts';

/** Git's own marks. A rebase comes first, since it merges and picks on its way. */
const MARKS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** The git command that stopped half-way in this checkout, and waits for `--continue` or `--abort`. */
export function stoppedMidway({ git_dir }: Repository): string | undefined {
  return Object.entries(MARKS).find(([name]) => existsSync(join(git_dir, name)))?.[1];
}
