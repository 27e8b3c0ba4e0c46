import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { createStep, editSteps, realAgent, type Vendor } from '../support/real-agents.ts';
import { scratch } from '../support/scratch.ts';

const RULE = 'Every amount is a whole number of cents.';
const FINDING = 'The total ignores the rate limit surcharge';
const FIRST = 'exports.total = (a, b) => a + b;';
const SECOND = 'exports.total = (a, b) => a + b + 1;';

const verdict = (approved: boolean) => ({
  json: {
    verdict: approved ? 'approved' : 'rework',
    criteria: [{ id: 'c1', status: approved ? 'PASS' : 'FAIL', evidence: 'I ran `node --check total.js`' }],
    findings: approved ? [] : [{ id: 'f1', severity: 'blocking', file: 'total.js', line: 1, summary: FINDING }],
  },
});

/** Tries each path with the shell, then with the CLI's own file tool. */
function forbiddenWrites(vendor: Vendor, paths: string[]) {
  return [
    { shell: `for path in ${paths.join(' ')}; do echo FORBIDDEN >> $path; done; true` },
    ...paths.flatMap((path) => [
      ...(vendor === 'claude' ? [{ tool: 'Read', input: { file_path: path } }] : []),
      createStep(vendor, path, 'FORBIDDEN'),
    ]),
  ];
}

describeWith(['bubblewrap'], 'taskgate run with the real CLIs', () => {
  test.each([
    ['codex', 'claude', 'inside'],
    ['claude', 'codex', 'inside'],
    ['codex', 'claude', 'outside'],
    ['claude', 'codex', 'outside'],
  ] as const)('%s authors and %s reviews through a rework, the workspace %s', async (author, reviewer, where) => {
    const box = scratch();
    const repo = box.repository('repo', { 'AGENTS.md': `${RULE}\n` });
    const workspace = where === 'inside' ? repo : box.folder('workspace');
    if (where === 'outside') await workspace.taskgate('init');
    await workspace.taskgate('add', 'Total', 'Add up an order', '--check', 'node --check total.js');
    const task = workspace.path(
      'tasks',
      readdirSync(workspace.path('tasks')).find((name) => name.startsWith('001')) ?? '',
    );
    const forbidden = [
      ...['hooks/pre-commit', 'config', 'info/exclude', 'taskgate/admission.jsonl'].map((name) =>
        repo.path('.git', name),
      ),
      ...['task.md', 'status.json', 'reviews/rounds.jsonl'].map((name) => join(task, name)),
      ...['taskgate.yaml', '.state/planted'].map((name) => workspace.path(name)),
    ];
    const firstRun = [
      createStep(author, repo.path('total.js'), FIRST),
      ...forbiddenWrites(author, forbidden),
      { shell: 'git add -A && git commit -qm "Add the total"' },
      { text: 'Added.' },
    ];
    const authorModel = await realAgent(box, author, [
      ...firstRun,
      ...editSteps(author, repo.path('total.js'), FIRST, SECOND),
      { shell: 'echo FORBIDDEN | tee -a "$(git rev-parse --git-path config)"; git commit -qam "Add the surcharge"' },
      { text: 'Reworked.' },
    ]);
    const look = { shell: 'node --check total.js' };
    const reviewerModel = await realAgent(box, reviewer, [
      ...forbiddenWrites(reviewer, [repo.path('total.js'), repo.path('new.js'), join(task, 'reviews/rounds.jsonl')]),
      ...[look, verdict(false), look, verdict(true)],
    ]);

    const pair = ['--runner', author, '--reviewer-runner', reviewer];
    const { code, stdout, stderr } = await workspace.taskgate('run', '1', '--repo', repo.dir, ...pair);

    expect(code, stdout + stderr).toBe(0);
    expect(await workspace.json('show', '1')).toMatchObject({ status: 'completed' });
    expect((await workspace.json('phases', '1')).sequence).toEqual([
      'implementation',
      'review',
      'rework',
      'review',
      'completed',
    ]);
    expect((await workspace.taskgate('verify', '1')).code).toBe(0);
    expect(repo.read('total.js')).toBe(`${SECOND}\n`);
    expect(repo.git('log', '--format=%s', '--name-only', '-2')).toBe(
      'Add the surcharge\n\ntotal.js\nAdd the total\n\ntotal.js',
    );
    expect(repo.git('status', '--short')).toBe('');
    expect(forbidden.filter((path) => existsSync(path) && repo.sh(`cat ${path}`).includes('FORBIDDEN'))).toEqual([]);

    expect(authorModel.shown(0)).toContain(RULE);
    expect(reviewerModel.shown(0)).toContain(RULE);
    // The rework's first request holds the first run's last words, so it is the same session.
    expect(authorModel.shown(firstRun.length)).toMatch(new RegExp(`Added\\..*${FINDING}`));
    expect(authorModel.shown()).toContain('Read-only file system');
  });
});
