import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Gate } from '../../completion/gates.ts';
import type { Repository } from '../../git/repository.ts';
import type { Subject } from '../../review/subject.ts';
import { followLines } from '../../store/stream.ts';
import type { Landing } from '../records/isolation.ts';

/** What the reviewer is held to have judged: for a clean merge, the tree that went into it. */
export function reviewedSubject(subject: Subject, { carried }: Landing = {}): Subject {
  return carried && carried.tree === subject.trees[0] ? { ...subject, trees: [carried.reviewed_tree] } : subject;
}

/** Why a landing sent the work back, for as long as that still applies. */
export function landingGates(subject: Subject, checkout: Repository | undefined, { objection }: Landing = {}): Gate[] {
  if (!objection || !checkout) return [];
  if (objection.tree === subject.trees[0]) return [{ gate: 'landing_refused', reason: objection.reason }];
  const marked = objection.conflicts.filter((path) => hasConflictMarkers(join(checkout.worktree, path)));
  return marked.length > 0
    ? [{ gate: 'landing_refused', reason: `Conflict markers remain in ${marked.join(', ')}.` }]
    : [];
}

function hasConflictMarkers(path: string): boolean {
  let found = false;
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  followLines(path, (line) => {
    found ||= /^(<{7}|>{7}) /.test(line);
  }).finish();
  return found;
}
