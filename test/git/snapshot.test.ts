import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requireRepository } from '../../src/git/repository.ts';
import { fingerprintOf, takeSnapshot } from '../../src/git/snapshot.ts';
import { scratch } from '../support/scratch.ts';

const snapshot = (repo, options = {}) =>
  takeSnapshot(requireRepository(repo.dir), { excludes: () => false, keep: false, ...options });
const gitsTree = (repo) =>
  repo
    .sh(
      'export GIT_INDEX_FILE=$PWD/.git/mine; cp .git/index .git/mine -p || rm -f .git/mine; git add -A; git write-tree',
    )
    .trim();

const NAMES = ['a', 'a/b', 'a/b/c', 'é 日本', 'new\nline', '-x', ':(top)*', '"q" \\', 'a.log', ' '];
const edit = fc.tuple(
  fc.constantFrom('write', 'write', 'executable', 'link', 'remove', 'add', 'intend', 'commit', 'uncache', 'ignore'),
  fc.constantFrom(...NAMES),
  fc.constantFrom('1', '2', ''),
);

function apply(repo, [kind, name, text]) {
  const scripts = {
    add: 'git add -A',
    intend: 'git add -N . || true',
    commit: 'git add -A; git commit -q --allow-empty -m Edit',
    uncache: 'git rm -rqf --cached --ignore-unmatch a a.log',
    ignore: 'echo "*.log" > .gitignore',
  };
  if (kind in scripts) return repo.sh(scripts[kind]);
  for (const path of ['a', 'a/b'].filter((dir) => name.startsWith(`${dir}/`)))
    repo.sh(`[ -d ${path} ] || rm -f ${path}`);
  rmSync(repo.path(name), { recursive: true, force: true });
  mkdirSync(dirname(repo.path(name)), { recursive: true });
  if (kind === 'link') symlinkSync(`nowhere${text}`, repo.path(name));
  else if (kind !== 'remove') writeFileSync(repo.path(name), text, { mode: kind === 'write' ? 0o644 : 0o755 });
}

test('the tree is the one that `git add -A` gives, from no commits on, and a known snapshot never goes stale', () => {
  const area = scratch();
  let count = 0;
  fc.assert(
    fc.property(fc.array(edit, { minLength: 4, maxLength: 9 }), fc.boolean(), (edits, keep) => {
      const repo = area.repository(`repo-${count++}`, {});
      let known = snapshot(repo);
      for (const step of edits) {
        apply(repo, step);
        known = snapshot(repo, { known, keep });
        expect(known.tree).toBe(gitsTree(repo));
      }
    }),
    { numRuns: 20 },
  );
});

test('a name that is not UTF-8 is measured, and measuring writes nothing to the repository', () => {
  const repo = scratch().repository();
  repo.sh(`echo x > "$(printf 'caf\\351')"; echo more >> README.md`);
  const listing = () => repo.sh('find .git -type f -printf "%p %T@\\n"');
  const before = listing();
  const { tree } = snapshot(repo);
  expect(listing()).toBe(before);
  expect(tree).toBe(gitsTree(repo));
});

test.each(['--assume-unchanged', '--skip-worktree'])('an edit hidden with %s is seen', (flag) => {
  const repo = scratch().repository();
  repo.git('update-index', flag, 'README.md');
  const known = snapshot(repo);
  repo.write({ 'README.md': 'Hidden.\n' });
  const { tree } = snapshot(repo, { known });
  repo.git('update-index', flag.replace('--', '--no-'), 'README.md');
  expect([tree === known.tree, tree]).toEqual([false, gitsTree(repo)]);
});

test("a submodule's uncommitted edit is seen, without running its filters", () => {
  const area = scratch();
  const repo = area.repository();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', area.repository('lib').dir, 'lib');
  const known = snapshot(repo);
  expect(known.tree).toBe(gitsTree(repo));
  repo.sh(
    `cd lib; git config filter.x.clean 'touch ${area.dir}/ran; cat'; echo '* filter=x' > .gitattributes; echo >> README.md`,
  );
  expect(snapshot(repo, { known }).tree).not.toBe(known.tree);
  expect(repo.sh('ls ..')).not.toContain('ran');
});

test('staging and committing change the fingerprint and not the tree', () => {
  const repo = scratch().repository();
  const steps = ['echo >> README.md', 'git add -A', 'git commit -qm More'].map((step) => {
    repo.sh(step);
    return snapshot(repo);
  });
  expect([new Set(steps.map(fingerprintOf)).size, new Set(steps.map(({ tree }) => tree)).size]).toEqual([3, 1]);
});
