import { describe, expect, test } from 'vitest';
import { requireRepository } from '../../src/git/repository.ts';
import { checkPush } from '../../src/health/push/check.ts';
import { pushable, token } from './support.ts';

const MARKERS = '.state/private-history-markers';

describe('secrets', () => {
  test('none is missed because a later commit removed it, the working copy was cleaned, or its file is é.txt', async () => {
    const repo = pushable();
    repo.commit({ 'removed.txt': token('a') });
    repo.sh('git rm -q removed.txt && git commit -qm Remove');
    repo.commit({ 'cleaned.txt': `one\n${token('b')}`, 'é.txt': token('c') });
    repo.write({ 'cleaned.txt': 'clean', 'uncommitted.txt': token('d') });

    const { code, stdout, stderr } = await repo.taskgate('pre-push');
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr.match(/(?<=ERROR: )\S+/g)).toEqual(['removed.txt:1', 'cleaned.txt:2', 'é.txt:1']);
    expect(stderr).not.toContain('ghp_');
  });

  test('none is missed in a message, a name, a merge, a binary or UTF-16, whatever git is set to show', async () => {
    const repo = pushable();
    repo.sh('git config log.showRoot false && git config color.ui always && git config i18n.logOutputEncoding UTF-16');
    repo.commit({ '.gitattributes': '* -diff\n', [`${token('name')}.txt`]: 'x' }, `Subject\n\n:${token('message')}`);
    repo.commit({ 'a.bin': `\0\0${token('binary')}\0`, 'b\n.ps1': Buffer.from(`\ufeff${token('wide')}`, 'utf16le') });
    repo.sh(
      'git config --unset i18n.logOutputEncoding; git switch -qc side origin/main && git commit -q --allow-empty -m Side',
    );
    repo.sh('git switch -q main && git merge -q --no-commit side');
    repo.commit({ 'merged.txt': token('merge') });
    repo.git('config', 'i18n.logOutputEncoding', 'UTF-16');

    const report = await repo.check();
    expect(report.problems.map(({ message }) => message.split(/ (in|of) commit/)[0])).toEqual([
      'The message',
      'The name of ***.txt',
      'a.bin:1',
      'b\\n.ps1:1',
      'merged.txt:1',
    ]);
    expect(JSON.stringify(report)).not.toContain('ghp_');
  });

  test('one that is published already does not block every later edit of its file', async () => {
    const repo = pushable({ 'old.txt': `${token()}\n` });
    repo.commit({ 'old.txt': `${token()}\nmore\n` });
    expect(await repo.check()).toMatchObject({ ok: true, commits: 1, files: 1 });
  });

  test('one is found in a push too large for one batch, and a file too large to scan is refused', async () => {
    const repo = pushable();
    repo.sh('git config core.compression 1 && head -c 105000000 /dev/zero > huge.bin && git add huge.bin');
    repo.commit({ 'last.txt': token() });
    expect(await repo.kinds()).toEqual(['unscanned', 'secret']);
  });

  test('none is lost where two gits share the files of a large push', async () => {
    const repo = pushable();
    const names = Array.from({ length: 501 }, (_, index) => `${1000 + index}.txt`);
    const leaking = [0, 249, 250, 251, 500].map((index) => names[index]);
    repo.commit(Object.fromEntries(names.map((name) => [name, leaking.includes(name) ? token(name) : name])));
    const { problems } = await repo.check();
    expect(problems.map(({ message }) => message.split(':')[0])).toEqual(leaking);
  });

  test('allowing a false alarm allows nothing else', async () => {
    const repo = pushable();
    repo.commit({ 'fixture.txt': token('a'), 'ca.pem': 'A public certificate' });
    const { problems } = await repo.check();
    repo.write({ '.taskgate-allow': `\ufeff# Known\r\n${problems.map(({ allow }) => `${allow} # why\r\n`).join('')}` });
    expect(await repo.kinds()).toEqual([]);
    repo.commit({ 'fixture.txt': token('b'), '.env': 'A=1' });
    expect(await repo.kinds()).toEqual(['sensitive_file', 'secret']);
  });
});

describe('private markers', () => {
  test('a literal ignores case and an expression does not, in content, names, messages and authors', async () => {
    const repo = pushable();
    repo.write({ [MARKERS]: '\ufeff# Ours\r\n  Ünï.Corp \r\n\r\nre:^TICKET-\\d{4}\r\n' });
    repo.commit({ 'fine.txt': 'ticket-1234 and ünïxcorp' });
    expect(await repo.check()).toMatchObject({ ok: true, notices: [] });
    repo.sh('git config user.name üNÏ.corp');
    repo.commit({ 'a.txt': 'x\nTICKET-1234', [`${'ÜNÏ.CORP'.normalize('NFD')}.md`]: '' }, 'TICKET-9999');
    const { problems } = await repo.check();
    expect(problems.map(({ message }) => message.split(/ (in|of) commit/)[0])).toEqual([
      'The author',
      'The message',
      'The name of ***.md',
      'a.txt:2',
    ]);
    expect(JSON.stringify(problems)).not.toMatch(/corp|TICKET/i);
  });

  test('an invalid one refuses, and so does an expression that would never finish', async () => {
    const repo = pushable();
    repo.commit({ 'a.txt': `${'a'.repeat(60)}!` });
    for (const marker of ['abc', 're:(open', 're:(abc)?', 're:^(a+)+$']) {
      repo.write({ [MARKERS]: `fine\n${marker}\n` });
      await expect(repo.check()).rejects.toMatchObject({
        code: 'invalid_markers',
        message: expect.stringContaining(':2 '),
      });
    }
    await expect(repo.check({}, { TASK_AGENT_PRIVATE_HISTORY_MARKERS: repo.path('typo') })).rejects.toThrow(
      'does not exist',
    );
  });

  test('an empty list is a notice, or a failure where markers are required', async () => {
    const repo = pushable();
    expect(await repo.check()).toMatchObject({ ok: true, notices: [expect.stringContaining(MARKERS)] });
    expect(await repo.kinds({ require_private_history_markers: true })).toEqual(['private_marker']);
  });
});

describe('refs', () => {
  test('another remote and an unknown namespace are refused; pinned baselines may exist but not be pushed', async () => {
    const repo = pushable();
    repo.sh('git update-ref refs/taskgate/base/x HEAD^{tree} && git update-ref refs/stash HEAD');
    expect(await repo.kinds()).toEqual([]);
    expect(await repo.kinds(repo.asNew('refs/taskgate/base/x', 'refs/tags/x'))).toEqual(['foreign_ref', 'unscanned']);
    expect(await repo.kinds(repo.asNew('refs/heads/main', 'refs/for/main'))).toEqual(['foreign_ref']);
    repo.sh('git update-ref refs/remotes/origin2/main HEAD && git update-ref refs/original/refs/heads/main HEAD');
    expect((await repo.check()).problems.map(({ allow }) => allow)).toEqual([
      'refs/original/',
      'refs/remotes/origin2/',
    ]);
    repo.write({ '.taskgate-allow': 'refs/original/\nrefs/remotes/origin2/\n' });
    expect(await repo.kinds()).toEqual([]);
  });

  test("a tag's message is read, and so are commits that only the tag reaches", async () => {
    const repo = pushable();
    repo.commit({ 'a.txt': token('a') });
    repo.sh(`git tag -am ${token('b')} v1 && git tag -am Outer v2 v1 2>&1 && git reset -q --hard origin/main`);
    expect(await repo.kinds(repo.asNew('refs/tags/v2'))).toEqual(['secret', 'secret']);
  });

  test('a new branch is judged on its own commits, though the remote has moved on', async () => {
    const repo = pushable({ 'old.txt': token() });
    repo.sh('git clone -q ../remote.git ../other && cd ../other && git commit -q --allow-empty -m On && git push -q');
    repo.sh('git switch -qc topic && git commit -q --allow-empty -m Topic');
    expect(await repo.check(repo.asNew('refs/heads/topic'))).toMatchObject({ ok: true, commits: 1 });
  });

  test("tracking refs from a remote's old address do not hide the history from a first push", async () => {
    const repo = pushable({ 'old.txt': token() });
    repo.sh('git init -q --bare ../public.git && git remote set-url origin ../public.git');
    expect(await repo.kinds(repo.asNew('refs/heads/main', 'refs/heads/topic'))).toEqual(['secret']);
  });

  test('a commit of unlanded work is refused, for a caller that knows only the commit and the ref', async () => {
    const repo = pushable();
    repo.commit({ 'a.txt': 'x' }, 'Half of it\n\nTaskgate-Unlanded: 7');
    const updates = [{ local_id: repo.git('rev-parse', 'HEAD'), remote_ref: 'refs/heads/main' }];
    const report = await checkPush({ repository: requireRepository(repo.dir), remote: 'origin', updates, env: {} });
    expect(report).toMatchObject({ ok: false, commits: 1, problems: [{ message: expect.stringContaining('task 7') }] });
  });
});

test("the workspace's records are refused unless it tracks them; the user's own tasks/ and data/ pass", async () => {
  const repo = pushable();
  repo.commit({ 'tasks/build.py': '', 'tasks/01-intro/lesson.md': '', 'data/projects/site/a.csv': '' });
  expect(await repo.kinds()).toEqual([]);
  repo.commit({ 'tasks/002-mine/task.md': '', 'data/projects/p/project.md': '', 'tasks/USER_PREFERENCES.md': '' });
  repo.sh('git rm -qr tasks/002-mine && git commit -qm Remove');
  expect(await repo.kinds()).toEqual(Array(3).fill('local_artifact'));
  expect(await repo.kinds({ allow_local_artifacts: true })).toEqual([]);
  repo.write({ 'taskgate.yaml': 'track: true\n' });
  expect(await repo.kinds()).toEqual([]);
  repo.commit({ '.state/index': '', 'tasks/002-mine/.runner/runner.json': '' });
  expect(await repo.kinds()).toEqual(Array(2).fill('local_artifact'));
});

test('by hand: --base widens the range, a login is not printed, and bad input is named', async () => {
  const repo = pushable();
  repo.commit({ 'a.txt': token() });
  repo.sh(`git push -q && git remote set-url origin https://me:${token()}@git.invalid/shop.git`);
  expect(await repo.check()).toMatchObject({ ok: true, commits: 0, url: 'https://git.invalid/shop.git' });
  expect(await repo.kinds({ base: 'HEAD~1' })).toEqual(['secret']);
  await expect(repo.check({ base: 'nowhere' })).rejects.toThrow('is no commit');
  await expect(repo.check({ remote: 'nowhere' })).rejects.toMatchObject({ code: 'unknown_remote', kind: 'refused' });
  await expect(repo.check({ name: 'origin', url: 'x', updates: 'nonsense' })).rejects.toThrow('Line 1');
});
