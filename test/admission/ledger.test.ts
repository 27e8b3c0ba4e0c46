import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimRepositories } from '../../src/admission/claim.ts';
import { ledgerPath, readHolds } from '../../src/admission/ledger.ts';
import { park, releaseCancelled, releaseCompleted } from '../../src/admission/release.ts';
import { closeScope, openScope } from '../../src/admission/scope.ts';
import { requireRepository } from '../../src/git/repository.ts';
import { identify } from '../../src/process/identity.ts';
import { resolveTask } from '../../src/tasks/resolve.ts';
import { readTask } from '../../src/tasks/task.ts';
import { measure } from '../../src/workspace/measure.ts';
import { backlog } from '../support/backlog.ts';

const ALIVE = identify(process.pid);
const DEAD = { ...ALIVE, start: '0' };
const action = fc.tuple(
  fc.constantFrom('claim', 'claim', 'claim and die', 'write', 'write', 'park', 'revert', 'cancel', 'complete', 'tear'),
  fc.nat(1),
  fc.nat(99),
);

test('the ledger agrees with a model of one writer, through deaths, reverts and torn lines', async () => {
  const repo = backlog();
  for (const title of ['First', 'Second']) await repo.add(title);
  const tasks = [1, 2].map((id) => readTask(resolveTask(repo, id)));
  const repository = requireRepository(repo.dir);
  const path = ledgerPath(repository);
  const outcomes = new Set();
  let edits = 0;
  const write = (text: string) => {
    repo.write({ 'work.txt': text });
    return text;
  };

  const property = fc.asyncProperty(fc.array(action, { minLength: 15, maxLength: 25 }), async (actions) => {
    rmSync(path, { force: true });
    let content = write('start');
    let hold: { task; live: boolean; base: string; last: string } | undefined;
    for (const [kind, index, percent] of actions) {
      const task = tasks[index];
      const own = hold?.task === task ? hold : undefined;
      if (kind.startsWith('claim')) {
        const live = kind === 'claim';
        const isLapsed = !hold || (!hold.live && content === hold.base);
        const whileLive = own ? 'unresolved_own_write_scope' : 'live_overlapping_write';
        const expected = hold?.live ? whileLive : isLapsed || own ? 'won' : 'unreviewed_overlapping_write';
        const outcome = await claimRepositories([repository], { task, claimant: live ? ALIVE : DEAD }).then(
          () => 'won',
          (error) => error.details.blockers[0].reason,
        );
        expect(outcome).toBe(expected);
        outcomes.add(outcome);
        if (outcome === 'won') hold = isLapsed ? { task, live, base: content, last: content } : { ...hold, live };
      } else if (kind === 'write' && own) {
        await openScope(repository, task, `run-${++edits}`, { root: DEAD });
        own.last = content = write(`edit ${edits}`);
        await closeScope(repository, task, `run-${edits}`, measure(repo.root, repository, { keep: true }));
      } else if (kind === 'park') {
        await park(repository, task);
        if (own) hold = own.last === own.base ? undefined : { ...own, live: false };
      } else if (kind === 'revert' && hold) {
        content = write(hold.base);
      } else if (kind === 'cancel' || kind === 'complete') {
        await (kind === 'cancel' ? releaseCancelled : releaseCompleted)(repository, task, {});
        if (own) hold = undefined;
      } else if (kind === 'tear' && existsSync(path)) {
        const line = readFileSync(path, 'utf8').trimEnd().split('\n').at(-1);
        appendFileSync(path, line.slice(0, (line.length * percent) / 100));
      }
      expect(readHolds(repository).map(({ holder }) => holder.id)).toEqual(hold ? [hold.task.id] : []);
    }
  });
  await fc.assert(property, { numRuns: 15 });
  expect(outcomes.size).toBe(4);
});
