import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requireRepository } from '../../src/git/repository.ts';
import { outgoingCommits } from '../../src/health/push/commits.ts';
import { carries } from '../../src/health/push/overlap.ts';
import { pushable } from './support.ts';

test("no name and no message can pose as another part of git's output", () => {
  const repo = pushable();
  const odd = fc.string({ unit: fc.constantFrom(':', '\n', ' ', '"', '\\', '\t', '日', 'a', '100644'), minLength: 1 });
  const commits = fc
    .sample(fc.record({ names: fc.uniqueArray(odd), message: odd }), 8)
    .map(({ names, message }, index) => {
      const paths = names.map((name) => `${name}${index}`).sort();
      repo.write(Object.fromEntries(paths.map((path) => [path, 'x'])));
      repo.git('add', '-A');
      repo.git('commit', '-q', '--allow-empty', '--cleanup=verbatim', '-m', `${message}.`);
      return { paths, message: `${message}.\n` };
    });
  const [tip, published] = repo.git('rev-parse', 'main', 'origin/main').split('\n');
  const read = outgoingCommits(requireRepository(repo.dir), [tip], [published]).map(({ text, entries }) => ({
    paths: entries.map(({ path }) => path).sort(),
    message: text.slice(text.indexOf('\n') + 1),
  }));
  expect(read).toEqual(commits);
});

test("reordering, reindenting and adding lines never hide an agent's change; approving or reverting it clears it", () => {
  const lines = (mark: string) =>
    fc.array(
      fc.nat().map((n) => `${mark} = ${n}`),
      { minLength: 1 },
    );
  fc.assert(
    fc.property(lines('old'), lines('agent'), lines('user'), (old, agent, user) => {
      const change = (...after: string[]) => ({ before: old.join('\n'), after: after.join('\n') });
      const written = change(...old, ...agent);
      const edited = change(...user, ...agent.toReversed().map((line) => `\t${line};\r`), ...old);
      expect(carries(edited, written, [])).toBe(true);
      expect(carries(edited, written, [written])).toBe(false);
      expect(carries(change(...old, ...user), written, [])).toBe(false);
    }),
  );
});
