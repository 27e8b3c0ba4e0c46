// The board in the system's Chromium, against the built server. The targets are 1 s and 300 ms, with N at 30 ms.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { launchChromium } from '../../board/chromium.mjs';

const samples = 9;
const LAST_SAMPLE = samples + 1;

let server, link, browser, page;
process.on('exit', () => server?.kill());

const row = {
  ...{ sizes: [10_000], samples },
  async setup({ command, root, env }) {
    server = spawn(process.execPath, [command, 'serve', '--port', '0', '--json'], { cwd: root, env });
    ({ link } = JSON.parse((await once(server.stdout, 'data'))[0]));
    browser = await launchChromium();
  },
};

async function after(_bench, sample) {
  if (sample !== LAST_SAMPLE) return;
  await browser.close();
  server.kill();
}

async function newPage() {
  await page?.close();
  page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
}

/** The clock's time in the first frame that has the card. */
async function shown(text) {
  const hasCard = (text) =>
    [...document.querySelectorAll('.card')].some((card) => card.textContent.includes(text)) && Date.now();
  return (await page.waitForFunction(hasCard, text)).jsonValue();
}

const rows = [
  {
    ...row,
    name: 'board usable, cold browser cache',
    ...{ target: 33, before: newPage, after },
    async run() {
      const began = Date.now();
      await page.goto(link, { waitUntil: 'commit' });
      return (await shown('Mend the')) - began;
    },
  },
  {
    ...row,
    // From the start of the command, so its own time counts too.
    name: 'board shows a change from the CLI',
    ...{ target: 10, after },
    async before(_bench, sample) {
      if (sample === 0) await newPage().then(() => page.goto(link));
      await shown('Mend the');
      await page.waitForTimeout(1000);
    },
    async run({ command, root, env }, sample) {
      const title = `Changed ${sample} times`;
      const [seen, began] = [shown(title), Date.now()];
      await promisify(execFile)(process.execPath, [command, 'edit', '6000', '--title', title], { cwd: root, env });
      return (await seen) - began;
    },
  },
];

const hasChromium = spawnSync('sh', ['-c', 'command -v chromium']).status === 0;
if (!hasChromium) console.error("Skipped: the board's rows need chromium.");

export default hasChromium ? rows : [];
