import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TaskgateError } from '../../core/errors.ts';
import { tryGit } from '../../git/git.ts';
import { mainCheckout, type Repository } from '../../git/repository.ts';
import { unsettledTasks } from '../../task-agent/unsettled.ts';
import type { Findings, Problem } from '../finding.ts';
import { withoutAllowed } from '../leaks/allowances.ts';
import { type Marker, readMarkers } from '../leaks/markers.ts';
import { localArtifacts } from '../leaks/names.ts';
import { findLeaks, masked } from '../leaks/scan.ts';
import { type Commit, outgoingCommits, short } from './commits.ts';
import { isZero } from './entries.ts';
import { leaksIn } from './leaks.ts';
import { publishedIds } from './published.ts';
import { type Refs, readRefs, refProblems, type Update } from './refs.ts';
import { readTips } from './tips.ts';

export type Push = {
  repository: Repository;
  /** A remote's name, or a URL if `url` is given too. */
  remote: string;
  url?: string | undefined;
  /** For one commit: `[{ local_id, remote_ref: 'refs/heads/main' }]`. The id is a full one. */
  updates: Update[];
  /** The workspace, for its markers and its `track` setting. Default: the top of the repository. */
  root?: string | undefined;
  env: NodeJS.ProcessEnv;
  /** Commits to take as published, in place of asking the remote. */
  published?: string[] | undefined;
  refs?: Refs | undefined;
  allowLocalArtifacts?: boolean | undefined;
  requireMarkers?: boolean | undefined;
};

export type PushReport = Findings & { ok: boolean; remote: string; url: string; commits: number; files: number };

/** Judges what a push would publish, from git's objects and the ledger. It pushes nothing and writes nothing. */
export async function checkPush(push: Push): Promise<PushReport> {
  const { repository, remote, root = mainCheckout(repository), url = pushUrl(repository, remote) } = push;
  const { path, markers } = readMarkers(root, push.env);
  const found: Findings = { problems: [], notices: [] };
  if (markers.length === 0) {
    const message = `No private markers are listed. Put names that must never be pushed in ${path}, one a line.`;
    if (push.requireMarkers) found.problems.push({ kind: 'private_marker', message });
    else found.notices.push(message);
  }

  // A deletion publishes nothing.
  const updates = push.updates.filter(({ local_id }) => !isZero(local_id));
  const refs = push.refs ?? readRefs(repository);
  const { tips, problems: ofTips } = await readTips(repository, updates, markers);
  const published = push.published ?? publishedIds(repository, refs, { remote, url, updates, tips });
  const commits = outgoingCommits(repository, tips, published);
  const paths = [...new Set(commits.flatMap(({ entries }) => entries.map(({ path }) => path)))];
  const artifacts = push.allowLocalArtifacts ? new Set<string>() : await localArtifacts(root, repository, paths);
  const unreviewed = commits.length > 0 ? await unreviewedIn(repository, root, tips, commits) : [];

  const problems = withoutAllowed(repository.worktree, [
    ...found.problems,
    ...(updates.length > 0 ? refProblems(refs, remote, updates) : []),
    ...ofTips,
    ...(await leaksIn(repository, commits, { markers, artifacts })),
    ...commits.flatMap(unlanded),
    ...(await Promise.all(unreviewed.map((problem) => withoutLeaks(problem, markers)))),
  ]);
  const where = { remote: withoutLogin(remote), url: withoutLogin(url) };
  return { ok: problems.length === 0, ...where, commits: commits.length, files: paths.length, ...found, problems };
}

/** Most of the engine is loaded only if some ledger has something to say. */
async function unreviewedIn(
  repository: Repository,
  root: string,
  tips: string[],
  commits: Commit[],
): Promise<Problem[]> {
  const unsettled = unsettledTasks(root);
  if (unsettled.length === 0 && !existsSync(join(repository.common_dir, 'taskgate'))) return [];
  const inherited =
    unsettled.length > 0 ? (await import('./inherited.ts')).inheritedEpisodes(repository, unsettled) : [];
  return (await import('./unreviewed.ts')).unreviewedWork(repository, tips, commits, inherited);
}

function unlanded({ id, text }: Commit): Problem[] {
  const task = /^Taskgate-Unlanded: *(\d+) *$/im.exec(text)?.[1];
  if (!task) return [];
  const message = `Commit ${short(id)} is work of task ${task} that has not landed. Leave it out, and see \`taskgate show ${task}\`.`;
  return [{ kind: 'unreviewed_work', message }];
}

/** The names of files can hold secrets too. */
async function withoutLeaks(problem: Problem, markers: Marker[]): Promise<Problem> {
  return { ...problem, message: masked(problem.message, await findLeaks(problem.message, '', markers)) };
}

function pushUrl(repository: Repository, remote: string): string {
  const { ok, stdout } = tryGit(repository, ['remote', 'get-url', '--push', '--', remote]);
  if (ok) return stdout.trim();
  throw new TaskgateError(
    'unknown_remote',
    `${repository.worktree} has no remote "${withoutLogin(remote)}". See \`git remote\`, and name one with --remote.`,
  );
}

function withoutLogin(url: string): string {
  return url.replace(/(?<=:\/\/)[^/]*@/, '');
}
