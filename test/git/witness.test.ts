import { expect, test } from 'vitest';
import { requireRepository } from '../../src/git/repository.ts';
import { takeSnapshot } from '../../src/git/snapshot.ts';
import { hasWitness } from '../../src/git/witness.ts';
import { scratch } from '../support/scratch.ts';

test.each([
  ['an edit', 'echo new > a.txt', true],
  ['a new file with an odd name', 'echo new > "$(printf "caf\\351\\n: x")"', true],
  ['a deletion', 'rm a.txt', true],
  ['a change of mode', 'chmod +x a.txt', false],
  ['a link', 'ln -s a.txt link', false],
  ['a large file', 'truncate -s 1M large', false],
])('%s that was reverted has no witness', (_change, script, isWitness) => {
  const repo = scratch().repository('repo', { 'a.txt': 'old\n' });
  const repository = requireRepository(repo.dir);
  const tree = () => takeSnapshot(repository, { keep: true, excludes: () => false }).tree;
  const before = tree();
  repo.sh(script);
  const after = tree();
  expect(hasWitness(repository, before, after)).toBe(isWitness);
  repo.sh('git checkout -q . && git clean -qf');
  expect(hasWitness(repository, before, after)).toBe(false);
});
