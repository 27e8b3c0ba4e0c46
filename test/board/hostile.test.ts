import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backlog } from '../support/backlog.ts';
import { scripted } from '../support/scripted.ts';
import { serve } from '../support/servers.ts';
import { describeInBrowser } from './support.ts';

const MARKUP = '<img src=x id=planted onerror=window.ran=1>';
const SCRIPT = '<script>window.ran=1</script>';
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran=1">${SCRIPT}</svg>`;

describeInBrowser('hostile text', (open) => {
  test('stays text in every view, and a deliverable is never a page', async () => {
    const repo = scripted({
      author: `
        echo '${MARKUP}'; printf '%s\\n' '${MARKUP}' 'a\u202eb' > work.txt; echo x > '${MARKUP}'
        mkdir -p "$TASKGATE_NOTEBOOK/deliverables"; cd "$TASKGATE_NOTEBOOK/deliverables"
        echo '${SCRIPT}' > page.html; echo '${SVG}' > chart.svg; echo '${MARKUP}' > notes.md
        echo '{"deliverables": ["page.html", "chart.svg", "notes.md"]}' > manifest.json`,
      reviewer: `rework '${MARKUP}'`,
    });
    const server = await serve(repo);
    const summary = [
      ...[MARKUP, SCRIPT, '<form action=/x><style>*{display:none}</style><iframe src=/></iframe>'],
      `[a](javascript:window.ran=1) [b](data:text/html,x) [c](/admin) <JavaScript:window.ran=1> **bold**`,
      `![pixel](${server.url}/pixel.png) [d](${server.url}/ "x\\" onclick=window.ran=1")`,
    ].join('\n\n');
    await server.call('task_create', { title: MARKUP, summary, labels: [MARKUP], assignee: MARKUP });
    await server.call('task_create', { title: MARKUP, after: [1] });
    await server.call('task_add_note', { task: 1, text: summary });
    await server.call('task_link_artifact', { task: 1, target: 'javascript:window.ran=1', title: MARKUP });
    await repo.taskgate('drain');

    // Without the policy, so that this tests the escaping and the sanitiser on their own.
    const { page, follow, shows, press, textOf } = await open(server.link, { bypassCSP: true });
    const staysText = async (where = 'main') => {
      await textOf(page.locator(where)).toContain(MARKUP);
      expect(await page.locator('#planted, main :is(script, style, iframe, [onclick])').count()).toBe(0);
      expect(await page.evaluate(() => window.ran)).toBeUndefined();
    };
    const views = { Overview: '.need', Graph: '.node', Drain: '.slots', Repositories: '.stack', Board: '.card' };
    for (const [view, part] of Object.entries(views)) {
      await follow(view);
      await staysText(part);
    }

    await page.locator('.card', { hasText: '#1' }).last().click();
    await staysText('.note');
    expect(await page.locator('.note .prose strong').innerText()).toBe('bold');
    const targets = await page.locator('.prose a[href], aside .link').evaluateAll((all) => all.map(({ href }) => href));
    expect(new Set(targets)).toEqual(new Set([`${server.url}/pixel.png`, `${server.url}/`]));
    expect(await page.locator('main img').count()).toBe(0);
    await follow(/^Reviews/);
    await staysText('.finding');
    await follow('Diff');
    await staysText('.code');
    await shows().toContain('a<U+202E>b');
    await follow(/^Runs/);
    await page.getByRole('button', { name: /Round 1: author/ }).click();
    await staysText('.transcript');

    await follow(/^Files/);
    await page.getByText('page.html', { exact: true }).click();
    const [download] = await Promise.all([page.waitForEvent('download'), press('Download')]);
    expect(readFileSync(await download.path(), 'utf8')).toBe(`${SCRIPT}\n`);
    for (const name of ['chart.svg', 'notes.md']) await page.getByText(name, { exact: true }).click();
    await expect.poll(() => page.getByAltText('chart.svg').evaluate((image) => image.naturalWidth)).toBe(9);
    await textOf(page.locator('.preview')).toContain(SCRIPT);
    await staysText('.preview');
  });

  test('the policy alone would stop markup and inline script', async () => {
    const server = await serve(backlog());
    const { page, shows, faults } = await open(server.link);
    await shows().toContain('No tasks yet');
    await expect(page.evaluate((html) => (document.body.innerHTML = html), MARKUP)).rejects.toThrow('TrustedHTML');
    await page.evaluate(() => document.head.appendChild(document.createElement('script')).append('window.ran=1'));
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    await expect.poll(() => faults).not.toEqual([]);
    await page.close();
    faults.length = 0;
    const { headers } = await server.as(undefined).send('GET', '/w/repo/board');
    expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  });
});
