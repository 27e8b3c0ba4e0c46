import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { confine } from '../../src/sandbox/confine.ts';
import { seatbelt } from '../../src/sandbox/seatbelt.ts';
import { describeWith } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';

function setUp() {
  const box = scratch();
  const work = box.folder('work', { 'held/file': 'kept\n', 'held/open/file': '' });
  const confinement = { writable: [work.path('held/open'), work.dir], readOnly: [work.path('held')] };
  const argv = (script: string) => confine(['sh', '-c', script], confinement, { cwd: work.dir, env: box.env });
  const run = (script: string, input = '') => {
    const [program, ...args] = argv(script);
    return spawnSync(program, args, { env: box.env, encoding: 'utf8', input, timeout: 30_000 });
  };
  return { box, work, argv, run };
}

describeWith(['bubblewrap'], 'confine', () => {
  test('passes input, output and the exit status through', () => {
    expect(setUp().run('cat; echo err >&2; exit 7', 'in')).toMatchObject({ stdout: 'in', stderr: 'err\n', status: 7 });
  });

  test('lets the deeper path decide, also for root', () => {
    const { run, work } = setUp();
    run('umount held; mount -o remount,rw held; for path in new held/file held/open/file; do echo x > $path; done');
    expect(['new', 'held/file', 'held/open/file'].map(work.read)).toEqual(['x\n', 'kept\n', 'x\n']);
  });

  test('gives a /tmp of its own, and keeps what it is pointed at there readable and not writable', () => {
    const { run, box } = setUp();
    const tools = scratch().folder('my tools', { script: 'echo ran' });
    const own = `/tmp/${basename(box.dir)}-own`;
    const { stdout } = run(
      `sh "${tools.path('script')}"; touch "${tools.path('new')}" ~/new; echo x > ${own}; cat ${own}; head -1 ~/.gitconfig`,
    );
    expect(stdout).toBe('ran\nx\n[user]\n');
    expect([own, tools.path('new'), `${box.home}/new`].filter(existsSync)).toEqual([]);
  });

  test('lets no descendant outlive the command', () => {
    // The sleeper holds stdout open, so this would time out while it lived.
    const { stdout, error } = setUp().run('setsid sleep 60 & echo started');
    expect({ stdout, error }).toEqual({ stdout: 'started\n', error: undefined });
  });

  test('goes on when the process that started it has gone', async () => {
    const { argv, work, box } = setUp();
    const script = 'touch up; until [ -e go ]; do sleep 0.02; done; touch done';
    const starter = '"$@" >/dev/null 2>&1 & until [ -e up ]; do sleep 0.02; done';
    spawnSync('sh', ['-c', starter, 'sh', ...argv(script)], { cwd: work.dir, env: box.env });
    work.write({ go: '' });
    await expect.poll(() => existsSync(work.path('done'))).toBe(true);
  });

  test('lets the command hear a SIGTERM to its group', async () => {
    const { argv, work, box } = setUp();
    const [program, ...args] = argv('trap "echo heard > state; exit" TERM; echo up > state; sleep 60 & wait');
    const { pid } = spawn(program, args, { env: box.env, detached: true, stdio: 'ignore' });
    await expect.poll(() => work.read('state')).toBe('up\n');
    process.kill(-(pid as number), 'SIGTERM');
    await expect.poll(() => work.read('state')).toBe('heard\n');
  });
});

test('on macOS a deeper rule comes later, and no path is part of the profile', () => {
  const odd = '/a") (allow default';
  const [, , profile, ...rest] = seatbelt(['true'], { writable: [odd], readOnly: [`${odd}/b`] }, { temp: '/t' });
  expect(rest).toEqual(['-D', 'P0=/t', '-D', `P1=${odd}`, '-D', `P2=${odd}/b`, '--', 'true']);
  expect(profile).toContain('(allow file-write* (subpath (param "P1")))\n(deny file-write* (subpath (param "P2")))');
  expect(profile).not.toContain(odd);
});
