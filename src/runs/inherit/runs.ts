import { join } from 'node:path';
import { NO_USAGE } from '../../agents/stream.ts';
import { tryGit } from '../../git/git.ts';
import { isApproval } from '../../review/rounds.ts';
import { appendLine } from '../../store/lines.ts';
import { replaceFile } from '../../store/write.ts';
import { authorWorkAfter } from '../../task-agent/approval.ts';
import type { Task } from '../../tasks/task.ts';
import { observe } from '../decide/observe.ts';
import { fenced, joinParts } from '../prompts/shared.ts';
import type { Finished, Outcome, Started } from '../records/journal.ts';
import type { Launch } from '../records/launch.ts';
import { INSTRUCTIONS_FILE, JOURNAL_FILE } from '../records/paths.ts';

/** Puts task-agent's last author and last review in the journal, so that `nextStep` goes on from where they left off. */
export function inheritRuns(task: Task, launch: Launch, confined: boolean): void {
  const work = observe(task, launch, { repositories: launch.plan.repositories, keep: true });
  if (work.runs.length > 0) return;
  const run = (kind: 'author' | 'review', outcome: Outcome, isLast: boolean): [Started, Finished] => {
    const run_id = `task-agent-${kind}`;
    return [
      {
        ...{ record: 'started', run_id, kind, confined, inherited: true, started_ms: Date.now() },
        title: `The ${kind} that task-agent ran`,
        processes: { root: launch.watcher },
        subject: isLast ? work.subject : { ...work.subject, trees: [] },
        heads: launch.bases.map(({ head }) => head),
        progress_key: isLast ? work.progressKey : '',
      },
      {
        ...{ record: 'finished', run_id, attempt: launch.attempt, allowance: launch.allowance, outcome },
        ...{ finished_ms: Date.now(), exit_code: 0, seconds: 0, usage: NO_USAGE, after: work.snapshots },
        own_files_committed: [],
        notes: [],
      },
    ];
  };
  const round = work.rounds.at(-1);
  const isReviewLast = !!round && !authorWorkAfter(task, round.recorded_at);
  const author = run('author', { kind: 'authored' }, !isReviewLast);
  const review = round
    ? run('review', { kind: 'reviewed', decision: isApproval(round) ? 'approved' : 'rework' }, isReviewLast)
    : [];
  keepInstructions(task, launch);
  const entries = isReviewLast ? [...author, ...review] : [...review, ...author];
  appendLine(join(task.dir, JOURNAL_FILE), entries.map((entry) => JSON.stringify(entry)).join('\n'));
}

/** From the base, so that the old author has not written its reviewer's instructions either. */
function keepInstructions(task: Task, { plan, bases }: Launch): void {
  const parts = plan.repositories.flatMap((repository, index) =>
    ['AGENTS.md', 'CLAUDE.md'].map((name) => {
      const { ok, stdout } = tryGit(repository, ['cat-file', 'blob', `${bases[index]?.tree}:${name}`]);
      return ok && `From ${join(repository.worktree, name)}:\n\n${fenced(stdout)}`;
    }),
  );
  replaceFile(join(task.dir, INSTRUCTIONS_FILE), joinParts(...parts));
}
