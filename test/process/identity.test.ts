import { expect, test } from 'vitest';
import { identify, liveness } from '../../src/process/identity.ts';
import { processTable, ps } from '../../src/process/table.ts';
import { terminate } from '../../src/process/terminate.ts';
import { startProcess } from '../support/scratch.ts';
import { isAlive } from '../support/scripted.ts';

const start = (script: string) => startProcess('/bin/sh', ['-c', script], { input: '', detached: true });

test('a stranger with the same pid is never signalled: recycled, after a reboot, or in another namespace', async () => {
  const { pid } = start('exec sleep 600').child;
  const stranger = identify(pid);
  for (const [difference, isGone] of [
    [{ start: '1' }, true],
    [{ boot_id: 'earlier' }, true],
    [{ pid_namespace: 'pid:[1]' }, false],
  ]) {
    expect(await terminate({ root: { ...stranger, ...difference }, marker: '1234567890123' }, 0)).toBe(isGone);
  }
  expect(isAlive(pid)).toBe(true);
  expect([await terminate({ root: stranger }), isAlive(pid)]).toEqual([true, false]);
});

test('a zombie is dead, to /proc and to ps', async () => {
  const { output } = start('sleep 600 & echo $!; exec sleep 600');
  await expect.poll(() => output.stdout).toContain('\n');
  const child = identify(Number(output.stdout));
  await expect.poll(() => ps.read(child.pid)?.zombie).toBe(false);
  process.kill(child.pid, 'SIGKILL');
  await expect.poll(() => liveness(child)).toBe('dead');
  expect([processTable.read(child.pid)?.zombie, ps.read(child.pid)?.zombie]).toEqual([true, true]);
});
