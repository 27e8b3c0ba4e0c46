import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { launchChromium } from './chromium.mjs';

/** A suite that shares one browser. `open` gives a page in a profile of its own. */
export function describeInBrowser(name: string, suite: (open: (link: string, options?) => Promise<Board>) => void) {
  describeWith(['chromium'], name, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterAll(() => browser?.close());
    suite((link, options) => openBoard(browser, link, options));
  });
}

type Board = Awaited<ReturnType<typeof openBoard>>;

/** Any test fails if its page throws, breaks its own policy, or asks another origin for anything. */
async function openBoard(browser, link: string, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const { origin } = new URL(link);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);

  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const textOf = (locator) => expect.poll(async () => (await locator.allInnerTexts()).join('\n'));
  return {
    ...{ page, region, textOf, faults },
    visit: (path: string) => page.goto(origin + path),
    press: (name: string, within = page) => within.getByRole('button', { name, exact: true }).click(),
    follow: (name: string | RegExp) => page.getByRole('link', { name }).first().click(),
    fill: (label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text),
    dialog: page.getByRole('dialog'),
    shows: () => textOf(page.locator('body')),
    titlesIn: (column: string) => expect.poll(() => region(column).locator('h3').allInnerTexts()),
    buttons: () => expect.poll(() => page.locator('main button').allInnerTexts()),
  };
}
