import { existsSync } from 'node:fs';
import { ledgerPath } from '../../admission/ledger.ts';
import { Receipt, trailersFor } from '../../completion/receipt.ts';
import { tryGit } from '../../git/git.ts';
import { findRepository } from '../../git/repository.ts';
import { readBindings, sameFamily } from '../../review/binding.ts';
import { readRounds } from '../../review/rounds.ts';
import { reviewStatus } from '../../review/status.ts';
import { readChain } from '../../store/chain.ts';
import type { Task } from '../../tasks/task.ts';
import { measure } from '../../workspace/measure.ts';
import { readJournal, treesOf } from '../records/journal.ts';

/** `ok` is null for what cannot be rechecked from here. */
export type Recheck = { what: string; ok: boolean | null };

/** Holds a receipt against each of the separate records that it was made from. */
export function recheck(task: Task, receipt: Receipt): Recheck[] {
  return [
    ...(receipt.override ? [] : [...ofReview(task, receipt), ...ofChecks(task, receipt)]),
    ...ofLedgers(task, receipt),
    ...ofLanding(task, receipt),
  ];
}

/** Later work is expected, so this is for information only. */
export function treesStillMatch(task: Task, receipt: Receipt): boolean {
  return (
    !!receipt.landed ||
    receipt.subject.trees.every((tree, index) => {
      const repository = findRepository(placeOf(task, receipt, index));
      return repository && measure(task.root, repository, { keep: false }).tree === tree;
    })
  );
}

function ofReview(task: Task, { admission_id, reviewer, subject, rounds, assurance, author }: Receipt): Recheck[] {
  const binding = readBindings(task).find((other) => other.admission_id === admission_id);
  const status = reviewStatus({ binding, rounds: readRounds(task).slice(0, rounds), subject, byOldRule: task });
  const found: Recheck[] = [
    { what: 'The terms were bound before the work was judged', ok: !!binding && status.required === !!reviewer },
  ];
  if (!reviewer) return found;
  found.push({
    what: `Round ${reviewer.round} approved this tree and contract`,
    ok: status.satisfied && status.rounds === reviewer.round,
  });
  if (assurance === 'cross_provider') {
    found.push({
      what: 'The reviewer is of another family than the author',
      ok: !sameFamily(reviewer.family, author.family),
    });
  }
  return found;
}

/** The journal is not kept in git, so a clone has none. */
function ofChecks(task: Task, { checks, repositories }: Receipt): Recheck[] {
  const { runs } = readJournal(task);
  return checks.map(({ command, run_id }) => {
    const run = runs.find((other) => other.run_id === run_id && other.command === command);
    const passed =
      run?.outcome.kind === 'checked' &&
      run.outcome.passed &&
      treesOf(run.after) === repositories.map(({ tree }) => tree).join();
    return { what: `\`${command}\` passed on this tree`, ok: runs.length > 0 ? passed : null };
  });
}

function ofLedgers(task: Task, receipt: Receipt): Recheck[] {
  return receipt.repositories.map(({ held }, index) => {
    const place = placeOf(task, receipt, index);
    const repository = findRepository(place);
    const what = `The ledger of ${place} has this same receipt`;
    if (!held || !repository || !existsSync(ledgerPath(repository))) return { what, ok: null };
    const copies = readChain(ledgerPath(repository)).map((link) => Receipt.safeParse(link.receipt).data);
    return {
      what,
      ok: copies.some((copy) => JSON.stringify(copy) === JSON.stringify(receipt)),
    };
  });
}

function ofLanding(task: Task, receipt: Receipt): Recheck[] {
  const { landed } = receipt;
  const repository = landed && findRepository(placeOf(task, receipt, 0));
  if (!landed || !repository) return [];
  const commit = landed.commit.slice(0, 12);
  const [tree, ...lines] = tryGit(repository, [
    'show',
    '-s',
    '--no-show-signature',
    '--format=%T%n%(trailers:only,unfold)',
    landed.commit,
  ]).stdout.split('\n');
  const expected = trailersFor(receipt.task, landed.reviewed_tree, receipt.reviewer?.runner);
  return [
    { what: `Commit ${commit} has the tree that was checked`, ok: tree === landed.tree },
    {
      what: 'Its trailers name this task, the reviewed tree and the reviewer',
      ok: expected.every((line) => lines.includes(line)) && landed.reviewed_tree === receipt.subject.trees[0],
    },
    {
      what: `It is on ${landed.branch}`,
      ok: tryGit(repository, ['merge-base', '--is-ancestor', landed.commit, `refs/heads/${landed.branch}`]).ok || null,
    },
  ];
}

/** The task's own list follows a move of the workspace, and the receipt does not. */
function placeOf(task: Task, receipt: Receipt, index: number): string {
  const recorded = receipt.repositories[index]?.repository ?? '';
  return task.repos.includes(recorded) ? recorded : (task.repos[index] ?? recorded);
}
