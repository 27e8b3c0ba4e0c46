import { standingOf } from '../../admission/standing.ts';
import { storedTreeOf } from '../../git/diff.ts';
import type { Repository } from '../../git/repository.ts';
import { hasEarnedCompletion, readOrExplain } from '../../runs/inherit/blockers.ts';
import { holdFrom, type OldSpan, oldSpans } from '../../runs/inherit/spans.ts';
import type { Task, TaskLocation } from '../../tasks/task.ts';
import type { Episode } from './episodes.ts';

/** The unreviewed work that only task-agent's ledgers know of, until a launch adopts it. */
export function inheritedEpisodes(repository: Repository, unsettled: TaskLocation[]): Episode[] {
  return unsettled.map(readOrExplain).flatMap((task) => {
    if (typeof task === 'string') return [];
    const span = oldSpans(task).find((other) => other.repository.common_dir === repository.common_dir);
    return span && !hasEarnedCompletion(task) ? episodeOf(task, span) : [];
  });
}

function episodeOf(task: Task, span: OldSpan): Episode {
  const { repository, scopes } = span;
  const hold = holdFrom(task, span);
  const states = scopes.flatMap(({ after }) => {
    const tree = after && storedTreeOf(repository, after.head);
    return tree ? { base: hold.base, last: { ...hold.base, head: after.head, head_tree: tree, tree } } : [];
  });
  // As for an outside author, nothing recorded what it left uncommitted, so all that is committed during the hold counts.
  if (standingOf(hold, repository).kind !== 'lapsed') return { hold: { ...hold, leased: true }, states };
  return { hold, states, end: { id: scopes[0].run_id, at: hold.since, approved: undefined, reviewed: [] } };
}
