import { expect, test } from 'vitest';
import { startProcess } from '../support/scratch.ts';
import { pushable, token } from './support.ts';

/** `taskgate` is not on this PATH. */
function hooked() {
  const repo = pushable();
  const push = (...args: string[]) =>
    startProcess('git', ['push', ...args], { cwd: repo.dir, env: repo.box.env, input: '' }).done;
  return { ...repo, push, onRemote: () => repo.git('ls-remote', '--refs', 'origin').match(/(?<=refs\/)\S+/g) };
}

const RECORDS = '{ echo "$(basename "$0") $1"; cat; } > "$HOME/seen"\n';

test('git pushes branches, tags and deletions through it, and never a secret', async () => {
  const repo = hooked();
  await repo.taskgate('init', '--hooks');
  repo.sh('git add -A && git commit -qm Attach && git branch topic && git tag -am One v1');
  expect((await repo.push('origin', 'main', 'topic', 'v1')).code).toBe(0);
  repo.commit({ 'é.txt': token() });
  repo.sh('git branch leak && git reset -q --hard HEAD~1');

  const { code, stderr } = await repo.push('origin', 'leak');
  expect([code, stderr]).toEqual([1, expect.stringContaining('é.txt:1 in commit')]);
  expect((await repo.push('origin', ':topic')).code).toBe(0);
  expect(repo.onRemote()).toEqual(['heads/main', 'tags/v1']);
});

test.each([
  ['a shell hook', '.git/hooks/pre-push', `#!/bin/sh\n${RECORDS}exit 3\n`, 'pre-push', ''],
  [
    'core.hooksPath',
    'my hooks/pre-push',
    `#!/usr/bin/env bash\n${RECORDS}exit 3\n`,
    'pre-push',
    'git config core.hooksPath "my hooks"',
  ],
  [
    'a hook in another language',
    '.git/hooks/pre-push',
    `#!/usr/bin/env node\nconst fs = require('fs');
     fs.writeFileSync(process.env.HOME + '/seen', 'node ' + process.argv[2] + '\\n' + fs.readFileSync(0)); process.exit(3);`,
    'node',
    '',
  ],
])('%s keeps its arguments, its input and its veto', async (_name, path, script, name, setUp) => {
  const repo = hooked();
  repo.write({ [path]: script });
  repo.sh(setUp);
  await repo.taskgate('init', '--hooks');
  expect(await repo.json('init', '--hooks')).toMatchObject({ created: [], updated: [], skipped: [] });
  repo.commit({ 'a.txt': 'x' });

  expect(await repo.push()).toMatchObject({ code: 1, stdout: expect.stringContaining('Fit to push') });
  const [local, remote] = repo.git('rev-parse', 'main', 'origin/main').split('\n');
  expect(repo.read('../home/seen')).toBe(`${name} origin\nrefs/heads/main ${local} refs/heads/main ${remote}\n`);
});

test('it finds a workspace in a subfolder from a linked worktree, and fails closed once Taskgate has moved', async () => {
  const repo = hooked();
  await repo.taskgate('init', "it's here", '--hooks');
  repo.write({ "it's here/.state/private-history-markers": 'nightjar\n' });
  repo.sh('git worktree add -q ../linked && cd ../linked && git commit -q --allow-empty -m Nightjar');
  expect(() => repo.sh('cd ../linked && git push origin linked')).toThrow('private marker');

  repo.write({ '.git/taskgate/pre-push': repo.read('.git/taskgate/pre-push').replaceAll('taskgate.cjs', 'gone.cjs') });
  expect(await repo.push('origin', 'main:topic')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has moved'),
  });
  expect(repo.onRemote()).toEqual(['heads/main']);
});

test('under Husky it goes in the hook that is committed, which does nothing in a clone that did not ask for it', async () => {
  const repo = hooked();
  repo.write({ '.husky/_/pre-push': '#!/bin/sh\nsh -e .husky/pre-push "$@"\n', '.husky/pre-push': 'echo theirs\n' });
  repo.git('config', 'core.hooksPath', '.husky/_');
  expect((await repo.json('init', '--hooks')).updated).toEqual([repo.path('.husky/pre-push')]);
  repo.commit({ 'a.txt': token() });
  expect((await repo.push()).code).toBe(1);
  repo.sh('rm .git/taskgate/pre-push');
  expect(await repo.push()).toMatchObject({ code: 0, stdout: 'theirs\n' });
});
