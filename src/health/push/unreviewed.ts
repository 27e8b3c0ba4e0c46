import { findHolder } from '../../admission/holder.ts';
import { readReceipts } from '../../completion/receipt.ts';
import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Task } from '../../tasks/task.ts';
import type { Problem } from '../finding.ts';
import { type Commit, reachedFrom, short } from './commits.ts';
import { type Entry, isZero } from './entries.ts';
import { type Episode, readEpisodes } from './episodes.ts';
import { readTexts } from './objects.ts';
import { type Change, carries } from './overlap.ts';
import { compareTrees, type TreePair, writtenIn } from './written.ts';

const MAX_NAMED = 3;

/**
 * Work that an agent wrote and nobody approved. It is judged by what each pushed tip holds, not by who committed it:
 * so a later commit, a rebase or a squash does not hide it, and a revert clears it.
 */
export function unreviewedWork(
  repository: Repository,
  tips: string[],
  commits: Commit[],
  inherited: Episode[],
): Problem[] {
  const episodes = [...inherited, ...readEpisodes(repository)];
  const written = [...writtenIn(repository, episodes, commits)].filter(([, entries]) => entries.length > 0);
  if (written.length === 0) return [];
  const pushes = tips.map((tip) => ({ tip, pushed: netChange(repository, tip, reachedFrom(tip, commits)) }));

  return written.flatMap(([episode, entries]) => {
    let approved: Entry[] | undefined;
    for (const { tip, pushed } of pushes) {
      const pairs = pairUp(entries, pushed);
      if (pairs.length === 0) continue;
      approved ??= approvedIn(repository, episode, episodes.slice(episodes.indexOf(episode)));
      const paths = carriedPaths(repository, pairs, approved);
      if (paths.length > 0) return describe(repository, episode, tip, paths);
    }
    return [];
  });
}

/** For each path that the outgoing commits touch: the versions that are published, and the tip's. */
function netChange(repository: Repository, tip: string, commits: Commit[]): Map<string, Entry> {
  const net = new Map<string, Entry>();
  if (commits.length === 0) return net;
  const listing = git(repository, ['ls-tree', '-r', '-z', tip]).matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g);
  const atTip = new Map([...listing].map(([, mode = '', to = '', path]) => [path, { mode, to }]));
  const brought = new Set<string>();
  for (const { path, from, to } of commits.flatMap(({ entries }) => entries)) {
    const entry = net.get(path) ?? {
      path,
      from: [],
      ...(atTip.get(path) ?? { mode: '000000', to: '0'.repeat(to.length) }),
    };
    entry.from.push(...from.filter((id) => !brought.has(`${id} ${path}`)));
    brought.add(`${to} ${path}`);
    net.set(path, entry);
  }
  return net;
}

type Pair = { written: Entry; pushed: Entry };

/** A file is followed through a rename by its content. */
function pairUp(entries: Entry[], net: Map<string, Entry>): Pair[] {
  const created = new Map([...net.values()].filter(({ from }) => from.every(isZero)).map((entry) => [entry.to, entry]));
  return entries.flatMap((written) => {
    const renamed = isZero(written.to) || written.from.includes(written.to) ? undefined : created.get(written.to);
    return [...new Set([net.get(written.path), renamed])].flatMap((pushed) => (pushed ? { written, pushed } : []));
  });
}

/** A reviewer is shown what changed since the task began, so an approval covers that, and not what lay there before. */
function approvedIn(repository: Repository, { hold }: Episode, since: Episode[]): Entry[] {
  // A task that is reopened and accepted holds nothing meanwhile, so only its own receipt tells of that.
  const task = findHolder(hold.holder, repository);
  const receipts = (task ? readReceipts(task) : []).flatMap(({ repositories }) => repositories);
  const own = receipts.filter(({ base }) => base === hold.base.tree);
  const spans = [...since.flatMap(({ end }) => end?.reviewed ?? []), ...own].map(
    ({ base, tree }): TreePair => [base, tree],
  );
  const changes = compareTrees(repository, spans);
  return spans.flatMap((span) => changes(span) ?? []);
}

function carriedPaths(repository: Repository, pairs: Pair[], approved: Entry[]): string[] {
  const paths = new Set(pairs.map(({ pushed }) => pushed.path));
  const relevant = approved.filter(({ path }) => paths.has(path));
  const entries = [...pairs.flatMap(({ written, pushed }) => [written, pushed]), ...relevant];
  const text = readTexts(
    repository,
    entries.flatMap(({ from, to }) => [...from, to]),
  );
  const change = ({ from, to }: Entry): Change => ({ before: from.map(text).join('\n'), after: text(to) });

  const carried = pairs.filter(({ written, pushed }) => {
    const approvals = relevant.filter(({ path }) => path === pushed.path);
    const isPushed = ({ to, mode }: Entry): boolean => to === pushed.to && mode === pushed.mode;
    if (written.path !== pushed.path && text(written.to).trim() === '') return false;
    if (!isPushed(written)) return carries(change(pushed), change(written), approvals.map(change));
    const isModeOnly = written.from.includes(written.to);
    return (isModeOnly || !pushed.from.includes(pushed.to)) && !approvals.some(isPushed);
  });
  return [...new Set(carried.map(({ pushed }) => pushed.path))];
}

function describe(repository: Repository, episode: Episode, tip: string, paths: string[]): Problem {
  const { hold, end } = episode;
  const task = findHolder(hold.holder, repository);
  const { id } = task ?? hold.holder;
  const files =
    paths.slice(0, MAX_NAMED).join(', ') + (paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '');
  const aside = hold.aside
    ? ' Its author also committed to a branch that it then left, and no review covers that.'
    : '';
  const message = `Commit ${short(tip)} holds work of task ${id} that nobody approved, in ${files}. ${remedy(episode, task)}.${aside}`;
  return { kind: 'unreviewed_work', message, ...(end && { allow: `work:${end.id.slice(0, 16)}` }) };
}

function remedy({ end }: Episode, task: Task | undefined): string {
  if (end?.approved) return 'That is an earlier state than the one approved: commit and push the rest of it too';
  if (!task) return 'Its task is gone: revert the change';
  const { id } = task;
  const finish = `finish it with \`taskgate run ${id}\`, or vouch for it with \`taskgate accept ${id} --reason …\``;
  return end
    ? `Revert the change; or reopen the task with \`taskgate set-status ${id} planned\` and ${finish}`
    : `Revert the change, ${finish}`;
}
