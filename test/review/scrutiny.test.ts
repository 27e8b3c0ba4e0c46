import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gradeProduct } from '../../src/review/product.ts';
import { scripted } from '../support/scripted.ts';

const pass = (id) => ({ id, status: 'PASS', evidence: 'work.txt:1' });
const says = (answer) => `cat > "$MARKS/../prompt"; echo '${JSON.stringify({ verdict: 'approved', ...answer })}'`;
const product = (verdict) => ({
  ...{ user_job: 'Pay <b>', required_actor: 'A buyer', observable_result: 'A total', strongest_false_proxy: 'Tests' },
  ...{ verdict, evidence: 'work.txt:1' },
});

async function authored(reviewer, body = '') {
  const repo = scripted({ reviewer });
  await repo.taskgate('add', 'Cart');
  const packet = repo.file(1, 'packet.md');
  repo.write({ [packet]: 'A buyer can pay.\n', [repo.file(1, 'task.md')]: repo.read(repo.file(1, 'task.md')) + body });
  await repo.taskgate('author', '1', '--foreground');
  return { ...repo, packet, prompt: () => repo.area.folder('.').read('prompt') };
}

test('approved code does not complete until the product is satisfied, and a plain review is no way round', async () => {
  const verdicts = ['not established', 'not satisfied', 'satisfied'];
  const repo = await authored(verdicts.map((verdict) => says({ criteria: [pass('c1')], product: product(verdict) })));
  expect(await repo.json('product-review', '1', '--packet', 'README.md')).toMatchObject({
    error_code: 'validation_error',
  });
  const blocked = { status: 'blocked', status_detail: 'rework_required' };
  expect(await repo.json('product-review', '1', '--packet', repo.packet, '--foreground')).toMatchObject(blocked);
  expect(repo.prompt()).toMatch(/Before you read any code.*A buyer can pay/s);
  expect(repo.prompt()).not.toContain('+round 1');
  expect(await repo.json('review', '1', '--foreground')).toMatchObject(blocked);
  expect(repo.read(repo.file(1, 'reviews/product-review.html'))).toMatch(
    /Pay &#60;b&#62;.*Product verdict: not satisfied/s,
  );
  expect(await repo.json('review', '1', '--foreground')).toMatchObject({ status: 'completed', rounds: 3 });
});

test('a product verdict that is missing, or satisfied on no evidence, is no verdict', () => {
  const approved = { decision: 'approved', grade: 'PASS', criteria: [], findings: [] };
  expect(gradeProduct(approved, {}, () => true)).toHaveProperty('problem');
  expect(gradeProduct(approved, { product: product('satisfied') }, () => false)).toHaveProperty('problem');
});

test('review-candidate needs each constraint judged, and an earlier approval that skipped them does not count', async () => {
  const all = (last) => says({ criteria: [pass('c1'), pass('h1'), pass('h2'), last] });
  const rounds = ['approve', all({ ...pass('s1'), status: 'FAIL' }), all(pass('s1'))];
  const repo = await authored(rounds, '\n## Hard Constraints\n\n- Whole cents\n- Reject if it is mocked\n');
  repo.write({ [repo.file(1, 'plan.md')]: '- [pending] Ship\n' });
  expect(await repo.json('review', '1', '--foreground')).toMatchObject({ status_detail: 'gates_failed' });
  repo.write({ [repo.file(1, 'plan.md')]: '- Ship\n' });
  expect(await repo.taskgate('review-candidate', '1')).toMatchObject({ code: 1 });
  expect(repo.prompt()).toContain('s1: This is absent: it is mocked');
  expect(await repo.json('review-candidate', '1')).toMatchObject({ status: 'completed', rounds: 3 });
});

test('a review outage files one task, however many launches it stops', async () => {
  const repo = scripted({ settings: { reviewer: 'codex' } });
  for (const title of ['Cart', 'Tax']) await repo.taskgate('add', title);
  await repo.taskgate('run', '1', '--dry-run');
  expect(readdirSync(repo.path('tasks'))).toHaveLength(2);
  for (const { message } of await Promise.all(['1', '2'].map((id) => repo.json('run', id))))
    expect(message).toContain('Task 3 tracks the outage');
  await repo.taskgate('run', '1');
  expect(await repo.json('list')).toMatchObject([{ id: 3, status_detail: 'review_outage' }, { id: 2 }, { id: 1 }]);
  expect(repo.records(1, 'reviews/infrastructure-obligations.jsonl')).toHaveLength(1);
});

test('a reviewer that keeps failing is one outage too', async () => {
  const repo = await authored('exit 7');
  for (let tries = 0; tries < 2; tries++) await repo.taskgate('review', '1', '--foreground');
  expect(await repo.json('list')).toMatchObject([{ title: 'Restore independent review: critic fails' }, { id: 1 }]);
});
