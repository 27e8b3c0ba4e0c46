import { expect, test } from 'vitest';
import { crashSweep, expectReadable } from '../support/crash.ts';
import { FULL, LONG } from '../support/sample.ts';
import { ONE_REWORK } from '../support/scripted.ts';
import { APPROVES, backlog, WITH_CLOCK } from './support.ts';

const SAMPLE = 5;
/** It runs a dozen drains, so it gets a multiple of the time that guards one test against a hang. */
const LIMIT = { timeout: 5 * LONG.timeout };
const AUTHOR = [
  'mark author-$TASKGATE_TASK; echo "task $TASKGATE_TASK" > t$TASKGATE_TASK.txt',
  "mark rework; sed -i '/^[<=>]/d' t2.txt",
];
// The user commits during each first review, so task 1 needs a clean merge and task 2 meets a conflict.
const USER_COMMITS = `(cd "$MARKS/../repo"; f=$([ $TASKGATE_TASK = 1 ] && echo other || echo t2).txt; echo user > $f; git add $f; git commit -qm User $f)`;

test('a drain that is killed at any durable write runs nothing twice and lands nothing twice', LIMIT, async () => {
  const { total, kills } = await crashSweep({
    sample: SAMPLE,
    async setUp() {
      const repo = await backlog([[], ['--after', '1']], {
        author: AUTHOR,
        reviewer: [`${USER_COMMITS}; ${APPROVES}`, APPROVES],
        settings: { checks: ['test -s t1.txt'] },
      });
      repo.write({ 'README.md': 'An uncommitted edit.\n' });
      return repo;
    },
    // A slow drain would save its report more often, and each run must make as many writes as the one that was counted.
    start: (repo, env) =>
      repo.start(['drain'], { env: { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS} ${WITH_CLOCK}`, CLOCK_STILL: '1' } })
        .done,
    async recover(repo) {
      expectReadable(repo.path('tasks'));
      const { code, stdout, stderr } = await repo.taskgate('drain');
      expect(code, stdout + stderr).toBe(0);
      expect(repo.landed()).toEqual(['User', 'Task 1', 'User', 'Task 2']);
      expect([repo.read('t2.txt'), repo.git('status', '--porcelain')]).toEqual(['user\ntask 2\n', ' M README.md']);
      expect(
        ['author-1', 'author-2', 'rework', 'review-1', 'review-2'].map((mark) => repo.marked(mark).length),
      ).toEqual([1, 1, 1, 1, 2]);
      expect([repo.phases(1), repo.phases(2)]).toEqual([['implementation', 'review', 'completed'], ONE_REWORK]);
      expect([repo.checkouts(), repo.refs(), repo.ledger().at(-1).holds]).toEqual([[], ['refs/heads/main'], []]);
      for (const id of [1, 2]) {
        expect(repo.records(id, 'reviews/receipts.jsonl')).toHaveLength(1);
        expect(await repo.json('verify', `${id}`)).toMatchObject({ ok: true });
      }
    },
  });
  expect(kills).toBe(FULL ? total : SAMPLE);
  if (FULL) console.log(`drain: killed at ${kills} of ${total} durable writes`);
});
