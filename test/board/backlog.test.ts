import { expect, onTestFinished, test } from 'vitest';
import { backlog } from '../support/backlog.ts';
import { hostedServer, scriptedAgents, serve } from '../support/servers.ts';
import { describeInBrowser } from './support.ts';

describeInBrowser('the board of a backlog', (open) => {
  test('the token leaves the address, and a reload, a new tab and a wrong token each find their way', async () => {
    const server = await serve(backlog());
    const { page, shows, fill, press } = await open(server.link);
    await shows().toContain('taskgate add');
    expect(page.url()).toBe(`${server.url}/w/repo/board`);
    expect(await page.evaluate(() => JSON.stringify(localStorage) + document.cookie)).not.toContain(server.token);
    await page.reload();
    await shows().toContain('No tasks yet');

    const tab = await page.context().newPage();
    await tab.goto(`${server.url}/w/repo/drain`);
    await tab.getByText('taskgate drain').waitFor();
    await tab.close();

    await page.goto(`${server.url}/?token=wrong`);
    await shows().toContain('That token is not valid');
    await fill('Token', ` ${server.link} `);
    await press('Sign in');
    await shows().toContain('No tasks yet');
  });

  test('it follows the command line, says when it is disconnected, and catches up', async () => {
    const repo = backlog();
    await repo.add('First');
    const server = await serve(repo);
    const { shows, titlesIn } = await open(server.link);
    await shows().toContain('Live');
    await repo.taskgate('add', 'Second', '--after', '1');
    await titlesIn('Waiting').toEqual(['Second']);

    server.child.kill('SIGKILL');
    await shows().toContain('Disconnected');
    await repo.setStatus(1, 'completed');
    await titlesIn('Ready').toEqual(['First']);
    await serve(repo, ['--port', new URL(server.url).port], { TASKGATE_SERVE_TOKEN: server.token });
    await titlesIn('Ready').toEqual(['Second']);
    await shows().not.toContain('Disconnected');
  });

  test('a task is added, found, opened and noted by keyboard alone, and the search is in the address', async () => {
    const repo = backlog();
    await repo.add('Round the totals', { labels: ['cart'] });
    const { page, titlesIn, shows, dialog } = await open((await serve(repo)).link);
    const { keyboard } = page;
    await titlesIn('Ready').toHaveLength(1);
    await keyboard.press('c');
    await dialog.waitFor();
    for (const text of ['Page the orders', 'Ten a page', 'It pages\nIt is tested']) {
      await keyboard.insertText(text);
      await keyboard.press('Tab');
    }
    await keyboard.press('Control+Enter');
    await titlesIn('Ready').toHaveLength(2);
    expect(await repo.get(2)).toMatchObject({ summary: 'Ten a page', criteria: ['It pages', 'It is tested'] });

    await dialog.waitFor({ state: 'detached' });
    await keyboard.type('/orders');
    await titlesIn('Ready').toEqual(['Page the orders']);
    expect(new URL(page.url()).search).toBe('?q=orders');
    await page.reload();
    await titlesIn('Ready').toEqual(['Page the orders']);

    await keyboard.press('j');
    await repo.setStatus(2, 'blocked');
    await titlesIn('Blocked').toHaveLength(1);
    await keyboard.press('Enter');
    await shows().toContain('Ten a page');
    const isInNote = () => page.evaluate(() => document.activeElement.name === 'note');
    for (let presses = 0; presses < 20 && !(await isInNote()); presses++) await keyboard.press('Tab');
    await keyboard.type('Seen 1 more');
    await keyboard.press('Control+Enter');
    await expect.poll(async () => (await repo.get(2)).notes).toMatchObject([{ text: 'Seen 1 more' }]);
  });

  test('an imported task is found by its old id, Esc leaves the search, and one click reopens nothing', async () => {
    const repo = backlog({ 'old.jsonl': '{"id":"bd-7h5","title":"Pin it","status":"closed"}\n' });
    await repo.call('backlog_import', { path: 'old.jsonl' });
    await repo.add('Next');
    const { page, titlesIn, shows, follow, press, dialog } = await open((await serve(repo)).link);
    await titlesIn('Ready').toEqual(['Next']);
    await page.keyboard.type('/bd-7h5');
    await titlesIn('Ready').toEqual([]);
    await titlesIn('Done').toEqual(['Pin it']);
    await page.keyboard.press('Escape');
    await titlesIn('Ready').toEqual(['Next']);
    for (const key of ['Escape', '1']) await page.keyboard.press(key);
    await shows().toContain('Nothing needs you, and nothing is running.');

    for (const link of ['Done', 'Pin it', 'Runs']) await follow(link);
    await shows().toContain('Nothing has run yet');
    await shows().toContain('beads bd-7h5');
    await shows().not.toContain('taskgate run');
    await press('Reopen');
    await dialog.waitFor();
    expect(await repo.get(1)).toMatchObject({ status: 'completed' });
    await press('Reopen it');
    await expect.poll(() => repo.get(1)).toMatchObject({ status: 'planned' });
  });

  test('a conflicting edit is shown, and replaces nothing until the user says so', async () => {
    const repo = backlog();
    await repo.add('Old title', { summary: 'Two\nlines', checks: ['one\ntwo'] });
    const { visit, press, fill, dialog, textOf } = await open((await serve(repo)).link);
    await visit('/w/repo/tasks/1');
    await press('Edit');
    await fill('Title', 'My title');
    await repo.call('task_update', { task: 1, title: 'Their title', summary: 'Their summary', priority: 'low' });
    await press('Save');
    await textOf(dialog).toMatch(/nothing was saved.*Title is now\s*Their title/s);
    expect((await repo.get(1)).title).toBe('Their title');

    await press('Replace theirs with mine');
    await expect
      .poll(() => repo.get(1))
      .toMatchObject({ title: 'My title', summary: 'Their summary', priority: 'low', checks: ['one\ntwo'] });
  });

  test('a task that completes while the user is asked about cancelling it stays completed', async () => {
    const repo = backlog();
    await repo.add('Nearly done');
    const { visit, press, dialog, textOf } = await open((await serve(repo)).link);
    await visit('/w/repo/tasks/1');
    await press('Cancel task');
    await repo.setStatus(1, 'completed');
    await press('Cancel the task');
    await textOf(dialog.getByRole('alert')).toContain('completed');
    expect((await repo.get(1)).status).toBe('completed');
  });

  test("a locked project's task asks for its token", async () => {
    const repo = backlog();
    const server = await serve(repo);
    const { token, slug } = await server.call('project_create', { title: 'Billing' });
    await repo.add('Locked', { projects: [slug], status: 'blocked' });
    const { visit, press, fill, dialog } = await open(server.link);
    await visit('/overview');
    await press('Unblock');
    await fill('Project token', 'mistyped');
    await press('Unblock', dialog);
    await dialog.getByRole('alert').waitFor();
    await fill('Project token', token);
    await press('Unblock', dialog);
    await expect.poll(async () => (await repo.get(1)).status).toBe('planned');
  });

  test('no view is wider than a phone, and every column can be reached', async () => {
    const repo = backlog();
    const long = 'Unbroken'.repeat(35);
    await repo.add(long, { summary: `${long}\n\n    ${long}`, labels: [long.slice(0, 150)], status: 'blocked' });
    await repo.add('Second', { after: [1] });
    const board = await open((await serve(repo)).link, { viewport: { width: 360, height: 700 } });
    const { page, visit, shows, press, region } = board;
    const views = { '/overview': 'Unblock', '/w/repo/tasks/1': 'Notes', '/w/repo/graph': 'Longest remaining chain' };
    for (const [path, text] of Object.entries({ ...views, '/w/repo/repositories': 'Free', '/w/repo/board': long })) {
      await visit(path);
      await shows().toContain(text);
      const widths = await page
        .locator('html, main, .shown .cards')
        .evaluateAll((all) => all.map((each) => each.scrollWidth));
      expect(Math.max(...widths), path).toBe(360);
    }
    expect(await region('Waiting').isVisible()).toBe(false);
    await press('Waiting 1');
    await board.titlesIn('Waiting').toEqual(['Second']);
  });

  test('each role is offered its own actions, and an admin manages users and workspaces', async () => {
    const { repo, server, tokens, box } = await hostedServer(scriptedAgents());
    await repo.taskgate('add', 'A task');
    const offered = {
      reader: [],
      member: ['Edit', 'Cancel task', 'Add note'],
      admin: ['Edit', 'Cancel task', 'Run', 'Add note'],
    };
    const { page, visit, shows, fill, press, buttons, dialog, region } = await open(`${server.url}/w/repo/tasks/1`);
    for (const [role, labels] of Object.entries(offered)) {
      await fill('Token', tokens[role]);
      await press('Sign in');
      await shows().toContain('A task');
      await buttons().toEqual(labels);
      if (role !== 'admin') await press(`Sign out ${role}`);
    }

    await visit('/admin');
    await press('Add a user');
    await fill('Name', 'visitor');
    await dialog.getByLabel('Role').selectOption('reader');
    await press('Add');
    const visitor = server.as(await dialog.getByRole('textbox', { name: 'Token', exact: true }).inputValue());
    expect(await visitor.call('whoami')).toMatchObject({ name: 'visitor', role: 'reader' });
    await press('Close');
    await press('Revoke', region('Users').getByRole('listitem').filter({ hasText: 'visitor' }));
    await press('Revoke access');
    await expect.poll(async () => (await visitor.call('whoami')).error_code).toBe('unauthorized');

    const drainWith = async (concurrency: string) => {
      await press('Continuous drain');
      await fill('Tasks at once', concurrency);
      await press('Apply');
    };
    onTestFinished(async () => void (await repo.taskgate('drain-stop')));
    await drainWith('3');
    await shows().toContain('Draining, 3 at a time');
    await expect.poll(() => repo.git('log', '-1', '--format=%s')).toBe('A task');
    await drainWith('0');
    await shows().not.toContain('Draining, 3');

    await press('Add a workspace');
    await fill('Git URL', box.repository('shop').dir);
    await press('Clone');
    const shop = region('Workspaces').getByRole('listitem').filter({ hasText: 'shop' });
    await press('Archive', shop);
    await press('Archive it');
    await shop.getByRole('button', { name: 'Restore' }).waitFor();
    expect(await server.as(tokens.admin).call('workspace_list')).toMatchObject([{ name: 'repo' }]);

    await repo.taskgate('user', 'revoke', 'admin');
    await page.getByText('That token is not valid').waitFor();
  });
});
