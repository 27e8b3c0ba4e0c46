import { expect, test } from 'vitest';
import { backlog } from '../drain/support.ts';
import { serve } from '../support/servers.ts';
import { describeInBrowser } from './support.ts';

describeInBrowser('the board of a drain', (open) => {
  test('a drain is started, watched through rework, rejected, landed and stopped', async () => {
    const repo = await backlog([[], ['--after', '1']], {
      author: `
        echo "Thinking about round $TASKGATE_ROUND"; await "think-$TASKGATE_TASK"; echo "Writing it"
        await "write-$TASKGATE_TASK-$TASKGATE_ROUND"
        printf 'round %s\\nsecond line\\n' "$TASKGATE_ROUND" > work.txt
        echo '{"title": "Tidy up"}' > "$TASKGATE_NOTEBOOK/follow-ups.jsonl"`,
      reviewer: ['await judge; rework "Round once"', 'approve'],
      settings: { checks: ['echo "all $((1 + 2)) tests pass"'] },
    });
    const { page, press, follow, fill, shows, titlesIn, region, textOf, dialog } = await open((await serve(repo)).link);
    await follow('Drain');
    await press('Start a drain');
    await fill('Agent time budget', 'soon');
    await press('Start', dialog);
    await textOf(dialog.getByRole('alert')).toContain('max_time');
    await fill('Agent time budget', '2h');
    await dialog.getByLabel('Ask me before landing').check();
    await dialog.getByLabel('Wait for more').check();
    await press('Start', dialog);
    await textOf(region('Slots')).toContain('Task 1');
    await textOf(region('Agent time')).toContain('of 2h');
    await press('Concurrency');
    await fill('Tasks at once', '3');
    await press('Change');
    await shows().toContain('3 at a time');

    await follow('Board');
    await textOf(region('Implementation')).toMatch(/Task 1.*writer\s*round 1/s);
    await follow(/Task 1/);
    await follow(/^Runs/);
    await textOf(page.getByRole('log')).toBe('Thinking about round 1');
    repo.signal('think-1');
    await textOf(page.getByRole('log')).toContain('Writing it');
    repo.signal('write-1-1');
    await textOf(page.locator('.runs')).toContain('reviewer critic');
    await page.getByRole('button', { name: /Check: echo/ }).click();
    await textOf(page.getByRole('log')).toBe('all 3 tests pass');
    await follow('Board');
    await titlesIn('Review').toEqual(['Task 1']);

    repo.signal('judge');
    await textOf(region('Implementation')).toMatch(/Rework.*0\/1.*round 2/s);
    await follow(/Task 1/);
    await follow('Diff');
    await textOf(page.locator('.lines')).toMatch(/\+round 1\s+Blocking.*Round once.*\+second line/s);
    await follow(/^Reviews/);
    await textOf(region('Round 1')).toMatch(/Rework.*work\.txt:1.*Round once/s);

    repo.signal('write-1-2');
    await press('Reject');
    await fill('What is wrong', 'Not like that');
    await press('Send it back');
    await textOf(page.locator('.callout')).not.toContain('Ready to land');
    repo.signal('write-1-3');
    await textOf(region('Round 3')).toContain('Approved');
    await follow('Drain');
    await press('Land', region('Landing queue'));
    await expect.poll(() => repo.landed()).toEqual(['Task 1']);

    await page.goto(page.url().replace('drain', 'tasks/1'));
    await textOf(region('Receipt')).toContain(repo.git('rev-parse', 'main').slice(0, 12));
    await textOf(region('Timeline')).toMatch(/Implementation.*Review.*Rework.*asked for changes.*Completed/s);
    await follow('Diff');
    await textOf(page.locator('.lines')).toContain('+round 3');

    await follow('Drain');
    await textOf(region('Slots')).toContain('Task 2');
    await press('Stop the drain');
    await shows().toContain('Start a drain');
    await follow('Overview');
    await press('Accept follow-up', region('Needs you'));
    await expect.poll(async () => (await repo.statuses()).at(-1)).toBe('planned');
  });

  test.each([[[]], [['--isolate']]])('work that the reviewer refused is accepted as an override %j', async (flags) => {
    const repo = await backlog([[]], { author: 'echo same > work.txt', reviewer: 'rework' });
    await repo.taskgate('run', '1', ...flags);
    const { visit, press, fill, region, textOf } = await open((await serve(repo)).link);
    await visit('/w/repo/tasks/1');
    await press('Accept anyway');
    await fill('Reason', 'The finding is wrong');
    await press('Overrule the gates');
    await textOf(region('Receipt')).toMatch(/Override.*accepted it: The finding is wrong/s);
    expect(repo.read('work.txt')).toBe('same\n');
  });

  test('a run is started, holds its repository, is stopped, and cancelling says what it leaves', async () => {
    const repo = await backlog([[]], { author: 'echo half > work.txt; mark wrote; await never' });
    const { visit, press, follow, region, textOf, shows, page } = await open((await serve(repo)).link);
    await visit('/w/repo/tasks/1');
    await press('Run');
    await press('Start the run');
    await repo.reached('wrote');
    await follow('Repositories');
    await textOf(region('repo')).toMatch(/Held.*Task 1.*Writing.*taskgate wait 1/s);
    await follow(/Task 1/);
    await press('Stop');
    await shows().toContain('Continue');
    await press('Cancel task');
    await press('Cancel the task');
    await textOf(page.getByRole('status')).toContain('work.txt');
    await follow('Repositories');
    await textOf(region('repo')).toContain('Free');
  });
});
