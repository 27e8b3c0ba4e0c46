import { renameSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { realAgent } from '../support/real-agents.ts';
import { scratch } from '../support/scratch.ts';
import { WITH_CLOCK } from './support.ts';

/** Longer than a test may take, and shorter than any default limit. */
const QUOTA_WAIT_S = 300;

const APPROVAL = {
  json: { verdict: 'approved', criteria: [{ id: 'c1', status: 'PASS', evidence: 'README.md:1' }], findings: [] },
};
const WORK = {
  shell:
    'ls t*.txt > "seen-$TASKGATE_TASK" 2>/dev/null; touch "t$TASKGATE_TASK.txt"; git add -A && git commit -qm Work',
};

/** Answers from the conversation alone, so that one scripted model can serve several tasks at once. */
const worksThenStops = {
  reply: (request) => (/"(function_call_output|tool_result)"/.test(JSON.stringify(request)) ? { text: 'Done.' } : WORK),
  repeat: true,
};

describeWith(['bubblewrap'], 'a drain with the real CLIs', () => {
  test.each([
    ['codex', 'claude'],
    ['claude', 'codex'],
  ] as const)('%s writes a diamond, two tasks at once, and %s reviews it', async (author, reviewer) => {
    const box = scratch();
    const repo = box.repository();
    await realAgent(box, author, [worksThenStops]);
    await realAgent(box, reviewer, [{ ...APPROVAL, repeat: true }]);
    for (const after of [[], ['1'], ['1'], ['2', '3']])
      await repo.taskgate('add', 'A part', ...after.flatMap((id) => ['--after', id]));

    const drain = await repo.json('drain', '--runner', author, '--check', 'test -e t1.txt');
    expect(drain.tasks.map(({ outcome, message }) => (outcome === 'completed' ? outcome : message))).toEqual(
      Array(4).fill('completed'),
    );
    expect([repo.read('seen-2'), repo.read('seen-3'), repo.read('seen-4')]).toEqual([
      't1.txt\n',
      't1.txt\n',
      't1.txt\nt2.txt\nt3.txt\n',
    ]);
    expect(drain.spent.tokens).toBe(4 * 3 * 120);
    expect((await repo.json('verify', '4')).receipt.reviewer.runner).toBe(reviewer);
  });

  test('a spent quota holds back that vendor alone, and the same session goes on at the reset', async () => {
    const box = scratch();
    const repo = box.repository();
    const quota = { quota: Math.ceil(Date.now() / 1000) + QUOTA_WAIT_S };
    await realAgent(box, 'claude', [worksThenStops]);
    await realAgent(box, 'codex', [quota, { ...APPROVAL, repeat: true }]);
    for (const title of ['First', 'Second']) await repo.taskgate('add', title);

    const clock = box.folder('clock', { ahead: '0', afterReset: `${2 * QUOTA_WAIT_S * 1000}` });
    const env = { NODE_OPTIONS: WITH_CLOCK, CLOCK_AHEAD: clock.path('ahead') };
    const drain = repo.start(['drain', '--runner', 'claude', '--concurrency', '1'], { env });
    onTestFinished(async () => void (await repo.taskgate('drain-stop')));
    const steps = async () => (await repo.json('drain-status')).drains[0]?.tasks.map(({ message }) => message);
    await expect.poll(steps, { interval: 200 }).toEqual(['Waiting for a quota', "Waiting for codex's quota"]);
    renameSync(clock.path('afterReset'), clock.path('ahead'));

    const { code, stderr } = await drain.done;
    expect(stderr).toMatch(/codex has no quota[\s\S]*Task 2 started[\s\S]*Task 1 completed/);
    expect(code).toBe(0);
    expect((await repo.taskgate('trace', '1')).stdout).toContain('reviewer codex, resuming its session');
  });
});
