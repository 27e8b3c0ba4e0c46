import { asTaskgateError, TaskgateError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { tryGit, withoutRepositoryVariables } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { tipOf } from '../git.ts';
import type { Job } from '../job.ts';
import type { Events } from '../report/events.ts';
import type { DrainRecord } from '../report/record.ts';

const PUSH_TIMEOUT_MS = 300_000;
const FAILED = 'The push failed';

/** Pushes the branch after landings, one push at a time. A failure is reported, and holds up no task. */
export class Pusher {
  #done: Promise<void> = Promise.resolve();
  #isQueued = false;

  constructor(
    private readonly job: Job,
    private readonly record: DrainRecord,
    private readonly events: Events,
  ) {}

  push(): void {
    if (!this.job.push || this.#isQueued) return;
    this.#isQueued = true;
    this.#done = this.#done.then(async () => {
      this.#isQueued = false;
      const problem = await pushBranch(this.job).then(
        () => undefined,
        (error) => `${FAILED}: ${asTaskgateError(error).message}`,
      );
      const others = this.record.problems.filter((other) => !other.startsWith(FAILED));
      const wasFailing = others.length < this.record.problems.length;
      this.record.problems = problem ? [...others, problem] : others;
      if (problem && !wasFailing) this.events.emit({ event: 'push_failed', message: problem });
    });
  }

  finish(): Promise<void> {
    return this.#done.catch(() => {});
  }
}

/** Where `git push` would send the branch. */
export function pushRemote(origin: Repository, branch: string): string {
  const setting = (key: string): string => tryGit(origin, ['config', '--get', key]).stdout.trim();
  const remote =
    setting(`branch.${branch}.pushRemote`) ||
    setting('remote.pushDefault') ||
    setting(`branch.${branch}.remote`) ||
    'origin';
  if (setting(`remote.${remote}.url`)) return remote;
  throw new TaskgateError(
    'validation_error',
    `--push needs a remote, and ${origin.worktree} has none named ${remote}. Add one, or drop --push.`,
  );
}

/** It pushes the very commit that was checked, never by force, and the user's own hooks run as usual. */
async function pushBranch({ origin, branch, root }: Job): Promise<void> {
  const remote = pushRemote(origin, branch);
  const ref = `refs/heads/${branch}`;
  const { head } = tipOf(origin, branch);
  const { checkPush } = await import('../../health/push/check.ts');
  const updates = [{ local_ref: ref, local_id: head, remote_ref: ref }];
  const { ok, problems } = await checkPush({ repository: origin, remote, root, env: process.env, updates });
  if (!ok)
    throw new TaskgateError(
      'git_failed',
      `pre-push refused it. ${oneLine(problems.map(({ message }) => message).join(' '), 600)}`,
    );

  const { execa } = await import('execa');
  const env = { ...withoutRepositoryVariables(process.env), GIT_TERMINAL_PROMPT: '0' };
  const options = {
    cwd: origin.worktree,
    env,
    extendEnv: false,
    stdin: 'ignore',
    timeout: PUSH_TIMEOUT_MS,
    reject: false,
  } as const;
  const { failed, stderr, shortMessage } = await execa(
    'git',
    ['push', '-q', '--no-follow-tags', '--', remote, `${head}:${ref}`],
    options,
  );
  if (failed) throw new TaskgateError('git_failed', oneLine(stderr || shortMessage || '', 600));
}
