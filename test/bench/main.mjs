// `npm run bench [-- WORD...]` times each command against N, the time of `node -e 0`, and prints it beside its target.
// A word picks the rows whose name holds it, or a size. A file in rows/ exports an array of rows:
//
//   name      what the table calls it
//   target    in N: one number, or one for each size
//   sizes     default: 100, 1000 and 10000 tasks
//   samples   default: 15
//   fresh     true for a workspace of the row's own; the others share one, and must leave it fit for use
//   prepare   (bench) => void; rows that name the same function share a workspace that it has prepared
//   setup     (bench) => void, once for each size
//   before    (bench, sample) => void, before each sample; not timed
//   args      the arguments, or (bench, sample) => them; the command must exit 0
//   run       (bench, sample) => void, timed in place of `args`; it may instead return its own milliseconds
//   figures   (bench) => [{ name, value, target }], in place of any timing
//   after     (bench, sample) => void, after each sample; not timed
//   beside    () => [{ name, value, target }], after the timing
//
// `bench` is { size, dir, root, env, command, taskgate(...args), sh(script) }; `dir` is scratch space around `root`.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { makeBench } from './workspace.mjs';

const SIZES = [100, 1000, 10_000];
const WARM_UPS = 2;

const words = process.argv.slice(2).filter((word) => !/^\d+$/.test(word));
const sizes = process.argv.slice(2).filter((word) => /^\d+$/.test(word));
const files = readdirSync(new URL('rows', import.meta.url)).filter((name) => name.endsWith('.mjs'));
const all = (await Promise.all(files.map((name) => import(`./rows/${name}`)))).flatMap((file) => file.default);
const rows = all.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (rows.length === 0) throw new Error(`No such row. The rows are: ${all.map(({ name }) => name).join(', ')}`);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'taskgate-bench-')));
const shared = [];
try {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians; N is \`node -e 0\`.\n`);
  print('command', 'tasks', 'ms', 'N ms', 'in N', 'target', '');
  for (const row of rows) {
    for (const [index, size] of (row.sizes ?? SIZES).entries()) {
      if (sizes.length > 0 && !sizes.includes(`${size}`)) continue;
      const bench = benchFor(row, size);
      if (row.figures) {
        await row.setup?.(bench);
        printFigures(await row.figures(bench), size);
        continue;
      }
      const { time, unit } = await measure(row, bench);
      const target = Array.isArray(row.target) ? row.target[index] : row.target;
      const verdict = verdictOf(time / unit, target);
      print(
        row.name,
        size,
        time.toFixed(time < 10 ? 2 : 1),
        unit.toFixed(1),
        (time / unit).toPrecision(3),
        target ?? '-',
        verdict,
      );
      printFigures(row.beside?.() ?? [], size);
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

function benchFor({ fresh, prepare }, size) {
  const known = !fresh && shared.find((other) => other.size === size && other.prepare === prepare);
  if (known) return known;
  const bench = { ...makeBench(mkdtempSync(join(scratch, 'w')), size), prepare };
  prepare?.(bench);
  if (!fresh) shared.push(bench);
  return bench;
}

/** N and the command take turns, so that a change in the machine's load weighs on both. */
async function measure(row, bench) {
  const [times, units] = [[], []];
  await row.setup?.(bench);
  for (let sample = 0; sample < WARM_UPS + (row.samples ?? 15); sample++) {
    await row.before?.(bench, sample);
    const args = typeof row.args === 'function' ? row.args(bench, sample) : row.args;
    units.push(await timed(() => spawnSync(process.execPath, ['-e', '0'], { env: bench.env })));
    times.push(await timed(() => (row.run ? row.run(bench, sample) : bench.taskgate(...args))));
    await row.after?.(bench, sample);
  }
  return { time: median(times.slice(WARM_UPS)), unit: median(units.slice(WARM_UPS)) };
}

async function timed(action) {
  const start = performance.now();
  const result = await action();
  return typeof result === 'number' ? result : performance.now() - start;
}

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function printFigures(figures, size) {
  for (const { name, value, target } of figures)
    print(name, size, '', '', value.toPrecision(3), target ?? '-', verdictOf(value, target));
}

function print(name, ...cells) {
  console.log(name.padEnd(34) + cells.map((cell) => `${cell}`.padStart(8)).join(''));
}

function verdictOf(value, target) {
  return target === undefined ? '' : value <= target ? 'met' : 'MISSED';
}
