import { spawnSync } from 'node:child_process';
import { existsSync, readlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { requireRepository } from '../../src/git/repository.ts';
import { confine } from '../../src/sandbox/confine.ts';
import { readerConfinement, writerConfinement } from '../../src/sandbox/policy.ts';
import { restoreSeal, sealOf } from '../../src/sandbox/seal.ts';
import { describeWith } from '../support/needs.ts';
import { type Folder, type Scratch, scratch } from '../support/scratch.ts';

function confined(box: Scratch, repo: Folder, scope = {}, policy = writerConfinement) {
  const repositories = [requireRepository(repo.dir)];
  const confinement = policy({ repositories, protect: [], writable: [], env: box.env, ...scope });
  const succeeds = (script: string) => {
    const [program, ...args] = confine(['sh', '-c', script], confinement, { cwd: repo.dir, env: box.env });
    return spawnSync(program, args, { env: box.env }).status === 0;
  };
  return { succeeds, writable: (paths: string[]) => paths.filter((path) => succeeds(`: >> ${path}`)) };
}

describeWith(['bubblewrap'], 'the policy', () => {
  test('guards hooks and config wherever git would look for them, made or not', () => {
    const box = scratch();
    const repo = box.repository('repo', { 'shared.gitconfig': '', 'scripts/pre-push': '' });
    repo.sh('rm -r .git/info; ln -s ../../scripts/pre-push .git/hooks/pre-push; git config core.hooksPath .husky/_');
    repo.sh('git config include.path ../shared.gitconfig; git config extensions.worktreeConfig true');
    const { writable, succeeds } = confined(box, repo);
    const hooks = ['.git/hooks/x', '.husky/_/x', 'scripts/pre-push'];
    expect(writable([...hooks, '.git/info/exclude', '.git/config.worktree', 'shared.gitconfig', 'new'])).toEqual([
      'new',
    ]);
    expect(['mv .husky x', 'mv .git x', 'mv scripts x'].filter(succeeds)).toEqual([]);
    expect(repo.git('status', '--short')).toBe('?? new');
  });

  test("keeps a linked worktree's pointers, and the other checkouts, as they are", () => {
    const box = scratch();
    box.repository('main').sh('git worktree add -q ../mine; git worktree add -q ../other');
    const { writable, succeeds } = confined(box, box.folder('mine'));
    const common = [
      'HEAD',
      'index',
      'config',
      'worktrees/other/HEAD',
      'worktrees/mine/commondir',
      'worktrees/mine/gitdir',
    ];
    expect(writable(['.git', '../main/README.md', ...common.map((name) => `../main/.git/${name}`)])).toEqual([]);
    expect(succeeds('touch new && git stash -uq && git stash pop -q && git add -A && git commit -qm New')).toBe(true);
  });

  test("guards a submodule's config and hooks, and allows commits in it", () => {
    const box = scratch();
    const repo = box.repository();
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', box.repository('lib').dir, 'vendor/lib');
    const { writable, succeeds } = confined(box, repo);
    expect(writable(['.git/modules/vendor/lib/config', '.git/modules/vendor/lib/hooks/x', 'vendor/lib/.git'])).toEqual(
      [],
    );
    expect(succeeds('cd vendor/lib && git commit -q --allow-empty -m New')).toBe(true);
  });

  test("pins the folder above a protected one, and leaves the user's files in it free to move", () => {
    const box = scratch();
    const repo = box.repository('repo', { 'data/projects/p/project.md': '', 'data/users.csv': 'id\n' });
    const { succeeds } = confined(box, repo, { protect: [repo.path('data/projects')] });
    expect(['mv data x', 'mv data/projects x', 'git mv data/users.csv .'].filter(succeeds)).toEqual([
      'git mv data/users.csv .',
    ]);
  });

  test('opens a repository inside a protected workspace, and no more', () => {
    const box = scratch();
    const { writable } = confined(box, box.repository('workspace/repo'), { protect: [`${box.dir}/workspace`] });
    expect(writable(['new', '../new', '.git/config'])).toEqual(['new']);
  });

  test('opens build caches, and nothing from which programs are run by name', () => {
    const box = scratch();
    box.folder(box.bin, { cargo: '#!/bin/sh' });
    box.folder(box.home, { '.cargo/bin/cargo': '', '.cache/other/x': '' });
    const { writable } = confined(box, box.repository());
    const caches = ['~/.npm/x', '~/.cargo/registry/x'];
    expect(
      writable([...caches, '~/.npm/_npx/x', '~/.cargo/bin/x', '~/.cargo/config.toml', '~/.cache/other/x']),
    ).toEqual(caches);
  });

  test("keeps settings and other tasks' notebooks read-only inside a wide grant", () => {
    const box = scratch();
    box.folder(box.home, { '.codex/config.toml': '', '.claude/settings.json': '' });
    const [mine, other] = ['mine', 'other'].map((name) => box.folder(`home/.local/state/taskgate/${name}`).dir);
    const { writable } = confined(box, box.repository(), { notebook: mine, writable: [box.dir] });
    const open = ['~/new', `${mine}/x`];
    expect(writable([...open, `${other}/x`, '~/.gitconfig', '~/.codex/x', '~/.claude/x'])).toEqual(open);
  });

  test('does not follow a link in the repository to grant what it points at', () => {
    const box = scratch();
    const repo = box.repository();
    repo.sh('ln -s ../home build');
    expect(confined(box, repo, { writable: [repo.path('build')] }).writable(['~/x', 'new'])).toEqual(['new']);
  });

  test('gives a reader its notebook alone', () => {
    const box = scratch();
    const { writable } = confined(box, box.repository(), { notebook: box.folder('notes').dir }, readerConfinement);
    expect(writable(['README.md', '.git/index', '../notes/x', '../x'])).toEqual(['../notes/x']);
  });

  test('puts back a linked hooks folder that was swapped, and takes away a redirection', () => {
    const box = scratch();
    const repo = box.repository('repo', { 'githooks/pre-commit': '' });
    repo.sh('rm -r .git/hooks; ln -s ../githooks .git/hooks');
    const seal = sealOf([requireRepository(repo.dir)]);
    const { succeeds, writable } = confined(box, repo);
    expect(writable(['.git/hooks/pre-commit'])).toEqual([]);
    expect(succeeds('rm .git/hooks && mkdir .git/hooks && echo ../x > .git/commondir')).toBe(true);
    restoreSeal(seal);
    restoreSeal(seal);
    expect(readlinkSync(repo.path('.git/hooks'))).toBe('../githooks');
    expect(existsSync(repo.path('.git/commondir'))).toBe(false);
  });
});
