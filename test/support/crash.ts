import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { sampleOf } from './sample.ts';
import type { Scratch } from './scratch.ts';

const PRELOAD = fileURLToPath(new URL('crash.cjs', import.meta.url));

export type Sweep<World> = {
  /** How many of the points CI tries. `npm run test:crash` tries them all. */
  sample: number;
  /** A fresh scene for each point. */
  setUp(): World | Promise<World>;
  /** Runs the command under test with these variables, until it ends or dies. */
  start(world: World, env: Record<string, string>): Promise<unknown>;
  /** Continues as a user would, and asserts what must hold. */
  recover(world: World): Promise<void>;
};

/** Counts the durable writes of an undisturbed run, then kills a fresh run at each of them in turn. */
export async function crashSweep<World extends { area: Scratch }>({ sample, setUp, start, recover }: Sweep<World>) {
  async function crashAt(point: number) {
    const world = await setUp();
    await start(world, crashingAt(world, point));
    const writes = writesOf(world);
    await recover(world).catch((error) => {
      error.message = `After a kill at write ${point} (${writes[point - 1]}): ${error.message}`;
      throw error;
    });
    rmSync(world.area.dir, { recursive: true, force: true, maxRetries: 5 });
    return writes.length;
  }

  const total = await crashAt(0);
  const points = sampleOf(total, sample);
  let kills = 0;
  for (const point of points) if ((await crashAt(point)) >= point) kills++;
  // A slow run also reports its progress, so the count varies a little, and the last few points may not be reached.
  expect(kills).toBeGreaterThanOrEqual(Math.floor(points.length * 0.9));
  return { total, kills };
}

/** The variables that kill a command at its `point`-th durable write. With 0 its writes are only listed. */
export function crashingAt({ area }: { area: Scratch }, point: number) {
  const CRASH_LOG = join(area.dir, 'writes.log');
  return { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, CRASH_LOG, CRASH_AT: `${point}` };
}

export function writesOf({ area }: { area: Scratch }) {
  return readFileSync(join(area.dir, 'writes.log'), 'utf8').trimEnd().split('\n');
}

/** Every JSON file under `dir` parses, and so does every line of every JSON Lines file. */
export function expectReadable(dir: string) {
  const names = existsSync(dir) ? readdirSync(dir, { recursive: true, encoding: 'utf8' }) : [];
  for (const name of names.filter((name) => /\.jsonl?$/.test(name))) {
    const text = readFileSync(join(dir, name), 'utf8');
    for (const json of name.endsWith('l') ? text.split('\n').filter(Boolean) : [text]) {
      expect(() => JSON.parse(json), name).not.toThrow();
    }
  }
}
