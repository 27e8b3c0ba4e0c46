import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { crashingAt, crashSweep, expectReadable, writesOf } from '../support/crash.ts';
import { describeWith } from '../support/needs.ts';
import { FULL, LONG } from '../support/sample.ts';
import { ONE_REWORK, scripted } from '../support/scripted.ts';

// A second author would find the folder there. One that ran twice would leave its line twice.
const AUTHOR = `mkdir busy || echo overlap >> work.txt
echo "round $TASKGATE_ROUND" >> work.txt; git add -A; git commit -qm Work
echo '- [done] Write it' > "$TASKGATE_NOTEBOOK/plan.md"; rmdir busy`;
const RUN = ['run', 'Write the work', '--check', 'test -s work.txt'];

async function sweep(sandbox: string) {
  const { total, kills } = await crashSweep({
    sample: 6,
    setUp: () => scripted({ author: AUTHOR, reviewer: ['rework', 'approve'], settings: { sandbox } }),
    start: (repo, env) => repo.start(RUN, { env }).done,
    async recover(repo) {
      expectReadable(repo.path('tasks'));
      const isCreated = existsSync(repo.path(repo.file(1, 'task.md')));
      const { code, stdout, stderr } = await repo.taskgate(...(isCreated ? ['run', '1'] : RUN));
      expect(code, stdout + stderr).toBe(0);
      expect(repo.phases(1)).toEqual(ONE_REWORK);
      expect(repo.read('work.txt')).toBe('round 1\nround 2\n');
      expect(repo.records(1, 'reviews/rounds.jsonl').map(({ decision }) => decision)).toEqual(['rework', 'approved']);
      expect(repo.records(1, 'reviews/receipts.jsonl')).toHaveLength(1);
      expect(repo.read(repo.file(1, 'plan.md'))).toBe('- [done] Write it\n');
      expect(repo.ledger().at(-1).holds).toEqual([]);
      expect(repo.git('status', '--porcelain')).toBe('');
      expect(repo.read('.git/info/exclude')).not.toContain('while a task runs');
      expect(await repo.json('verify', '1')).toMatchObject({ ok: true });
      expectReadable(repo.path('tasks'));
      expectReadable(repo.path('.git/taskgate'));
    },
  });
  if (FULL) console.log(`sandbox: ${sandbox}: killed at ${kills} of ${total} durable writes`);
}

test('a rework cycle that is killed at any durable write loses nothing and repeats nothing', LONG, () => sweep('none'));

test('a launch that died before its author began binds no reviewer and holds nothing', async () => {
  const [rehearsal, repo] = [scripted(), scripted()];
  await rehearsal.start(RUN, { env: crashingAt(rehearsal, 0) }).done;
  const binding = writesOf(rehearsal).findIndex((write) => write.endsWith('admissions.jsonl')) + 1;
  await repo.start(RUN, { env: crashingAt(repo, binding) }).done;
  expect(repo.records(1, 'reviews/admissions.jsonl')).toHaveLength(1);
  await repo.taskgate('stop', '1');
  expect((await repo.json('state', '1')).review).toMatchObject({ required: false });
  expect([repo.ledger().at(-1).holds, repo.git('status', '--porcelain')]).toEqual([[], '']);
});

describeWith(['bubblewrap'], 'confined', () => {
  test('the same holds in the sandbox', LONG, () => sweep('required'));
});
