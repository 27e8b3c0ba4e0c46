// One of many processes that race for a repository. Each line of stdin is an order, and gets one line in answer.
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { claimRepositories } from '../../src/admission/claim.ts';
import { park } from '../../src/admission/release.ts';
import { requireRepository } from '../../src/git/repository.ts';
import { identify } from '../../src/process/identity.ts';
import { resolveTask } from '../../src/tasks/resolve.ts';
import { readTask } from '../../src/tasks/task.ts';

const [root, id, dir] = process.argv.slice(2);
const task = readTask(resolveTask({ root }, id));
const repository = requireRepository(dir);
const say = (text: string) => writeSync(1, `${text}\n`);

createInterface({ input: process.stdin }).on('line', async (order) => {
  if (order === 'leave') return park(repository, task).then(() => say('left'));
  let pauses = order === 'pause';
  // This is asked after the ledger has been found free, and before the claim is appended.
  const earlierWork = () => {
    if (pauses) say('paused');
    if (pauses) process.kill(process.pid, 'SIGSTOP');
    pauses = false;
    return undefined;
  };
  const claiming = claimRepositories([repository], { task, claimant: identify(process.pid), earlierWork });
  say(await claiming.then(() => 'won').catch((error) => error.code));
});
