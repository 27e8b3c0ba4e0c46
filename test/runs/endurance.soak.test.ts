import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { FULL, LONG } from '../support/sample.ts';
import { startProcess, TASKGATE } from '../support/scratch.ts';
import { ONE_REWORK, scripted, WRITES } from '../support/scripted.ts';

test('agents that end at once never outrun their watcher', LONG, async () => {
  const repo = scripted({
    author: 'echo "$TASKGATE_TASK $TASKGATE_ROUND" > work.txt',
    reviewer: ['rework', 'approve'],
  });
  for (let id = 1; id <= (FULL ? 200 : 3); id++) {
    expect(await repo.json('run', `Cycle ${id}`)).toMatchObject({ id, status: 'completed' });
    expect(repo.phases(id)).toEqual(ONE_REWORK);
  }
});

const peakOf = (status: string) => /VmHWM:\s+(\d+)/.exec(status)[1] / 1024;

test('a flood of output and a large untracked file are not held in the memory of the watcher', LONG, async () => {
  const half = FULL ? 2 ** 29 : 2 ** 25;
  const floods = `yes "${'a line of output '.repeat(12)}" | head -c ${half}; head -c ${half} /dev/zero | tr '\\0' x | fold -b -w 999999 | head -c ${half}`;
  const author = `${WRITES}; ${floods}; truncate -s ${FULL ? 200 : 64}M large.bin`;
  const repo = scripted({ author, reviewer: 'mark reviewer; await go; approve' });
  await repo.taskgate('run', 'Write the work', '--detach');
  await expect.poll(() => repo.marked('reviewer'), LONG).toHaveLength(1);
  const peak = peakOf(readFileSync(`/proc/${repo.launch(1).watcher.pid}/status`, 'utf8'));
  repo.signal('go');
  expect(await repo.json('wait', '1')).toMatchObject({ status: 'completed' });
  const { run_id } = repo.records(1, '.runner/journal.jsonl')[0];
  expect(statSync(repo.path(repo.file(1, `.runner/runs/${run_id}/output.log`))).size).toBe(2 * half);
  if (FULL) console.log(`The watcher's peak was ${peak.toFixed(1)} MiB`);
  // Node's own share differs by version. This allows half of the smaller log or file.
  expect(peak - peakOf(repo.sh('node -p \'fs.readFileSync("/proc/self/status", "utf8")\''))).toBeLessThan(32);
});

describeWith(['bubblewrap'], 'on a small disk', () => {
  const FILL = 'cat /dev/zero > "$DISK/filler" 2> /dev/null';
  const once = (step: string) => `[ -e "$MARKS/filled" ] || { mark filled; ${step}; }`;

  test.each([
    ['before the launch', FILL, {}],
    ['under the author', ':', { author: `${WRITES}; ${once(FILL)}; true` }],
    ['under the reviewer', ':', { reviewer: `approve; ${once(FILL)}; true` }],
  ])('a disk that fills %s gives a clear error and loses nothing', async (_when, first, cast) => {
    const repo = scripted(cast);
    const { dir } = repo.area.folder('disk');
    const script = `cp -a . "$DISK/repo"; cd "$DISK/repo"; taskgate() { node ${TASKGATE} "$@" --json | tr -d '\\n'; echo; }
taskgate add First; ${first}; taskgate run 1; rm "$DISK/filler"; taskgate run 1; taskgate verify 1`;
    const argv = ['--dev-bind', '/', '/', '--size', '2097152', '--tmpfs', dir, 'sh', '-c', script];
    const { stdout } = await startProcess('bwrap', argv, {
      cwd: repo.dir,
      env: { ...repo.area.env, DISK: dir },
      input: '',
    }).done;
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { id: 1 },
      { error_code: 'disk_full', message: expect.stringContaining('Free some space') },
      { status: 'completed', rounds: 1, changes: [{ path: 'work.txt' }] },
      { ok: true },
    ]);
  });
});
