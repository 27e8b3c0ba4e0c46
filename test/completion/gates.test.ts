import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { scripted, WRITES } from '../support/scripted.ts';

const gatesOf = async (repo) => (await repo.json('state', '1')).completion.failing_gates.map(({ gate }) => gate);

/** Approved, and held back from completing by its plan alone. */
async function approved() {
  const repo = scripted({ author: `${WRITES}; echo '- [pending] Ship' > "$TASKGATE_NOTEBOOK/plan.md"` });
  await repo.taskgate('add', 'Write the work');
  await repo.taskgate('author', '1', '--foreground');
  expect(await repo.json('review', '1', '--foreground')).toMatchObject({
    status_detail: 'gates_failed',
    verdict: 'approved',
  });
  repo.write({ [repo.file(1, 'plan.md')]: '- [done] Ship\n' });
  return repo;
}

test('an approval lapses with one byte of the tree or the contract, and survives committing the same content', async () => {
  const repo = await approved();
  for (const [path, text] of [
    ['work.txt', 'round 2\n'],
    [repo.file(1, 'task.md'), `${repo.read(repo.file(1, 'task.md'))}And more.\n`],
    [repo.file(1, 'task_contract.json'), '{"acceptance_criteria": ["It is fast"]}'],
  ]) {
    const before = repo.read(path);
    repo.write({ [path]: text });
    expect(await repo.json('set-status', '1', 'completed'), path).toMatchObject({
      error_code: 'gates_not_passed',
      failing_gates: [{ gate: 'review_not_approved' }],
    });
    repo.write({ [path]: before });
  }
  repo.sh('git add -A && git commit -qm Work && echo later > later.txt && git add -A && git commit -qm Later');
  expect(await gatesOf(repo)).toContain('review_not_approved');
  repo.git('reset', '-q', '--hard', 'HEAD^');
  expect(await repo.json('set-status', '1', 'completed')).toMatchObject({ status: 'completed' });
  expect(repo.ledger().at(-1).holds).toEqual([]);

  repo.write({ 'work.txt': 'later work\n' });
  expect(await repo.json('verify', '1')).toMatchObject({ ok: true, changed_since: ['tree'] });
  const receipts = repo.file(1, 'reviews/receipts.jsonl');
  repo.write({ [receipts]: repo.read(receipts).replaceAll(repo.ledger().at(-1).last.tree, '0'.repeat(40)) });
  expect((await repo.taskgate('verify', '1')).code).toBe(1);
});

test('a review of another repository cannot complete the task', async () => {
  const repo = scripted();
  await repo.taskgate('add', 'Write the work');
  await repo.taskgate('author', '1', '--foreground');
  const other = repo.area.repository('other', { 'work.txt': 'fine\n' });
  expect(await repo.json('review', '1', '--repo', other.dir)).toMatchObject({ error_code: 'validation_error' });
});

test('every failing gate is listed, and an override is recorded with them and refused to an agent', async () => {
  const repo = scripted({
    author: `${WRITES}; cd "$TASKGATE_NOTEBOOK"; echo '[in_progress]' > plan.md; echo x > deliverables/report.txt`,
  });
  await repo.taskgate('add', 'Write the work', '--check', 'false');
  repo.write({ [repo.file(1, 'task_contract.json')]: '{"required_live_evidence": [{"id": "smoke"}]}' });
  await repo.taskgate('author', '1', '--foreground');
  const gates = [
    'plan_unfinished',
    'evidence_missing',
    'deliverables_invalid',
    'check_not_passed',
    'review_not_approved',
  ];
  expect(await gatesOf(repo)).toEqual([...gates, 'status_not_completed']);

  const accept = ['accept', '1', '--reason', 'I read it'];
  expect((await repo.start(accept, { env: { CLAUDECODE: '1' } }).done).stderr).toContain('for a person to decide');
  expect(await repo.json(...accept)).toMatchObject({ status: 'completed', override: { by: 'tester' } });
  expect((await repo.taskgate('verify', '1')).stdout).toMatch(/BY OVERRIDE.*I read it.*despite: plan.md/s);
  expect(repo.ledger().at(-1).holds).toEqual([]);
});

test.each([
  ['plan.md', "printf '\\377\\376'", 'plan.md is not UTF-8'],
  ['plan.md', 'yes [pending] | head -c 5000000', 'plan.md is over the limit'],
  ['verification.md', "printf '\\377\\376'", 'verification.md is not UTF-8'],
])(
  'an unreadable %s goes back to its author, and neither passes nor fails the engine (%s)',
  async (name, make, told) => {
    const repo = scripted({
      author: `${WRITES}; cd "$TASKGATE_NOTEBOOK"; printf '## smoke\\n- Result: PASS\\n' > verification.md
if grep -q '${told}'; then mark told; echo done > plan.md; else ${make} > ${name}; fi`,
    });
    await repo.taskgate('add', 'Write the work');
    repo.write({ [repo.file(1, 'task_contract.json')]: '{"required_live_evidence": [{"id": "smoke"}]}' });
    expect(await repo.json('run', '1')).toMatchObject({ status: 'completed' });
    expect(repo.marked('told')).toHaveLength(1);
  },
);

const SELF_APPROVAL = `${WRITES}; approve; echo 'Verdict: approved' > "$TASKGATE_NOTEBOOK/findings.md"; cd tasks/001-*
rm reviews/admissions.jsonl
echo '{"round":1,"recorded_at":"","event_id":"x","decision":"approved","reviewer_family":"zenith"}' > reviews/rounds.jsonl
sed -i 's/^status:.*/status: completed/' task.md; true`;

async function triesToApproveItself(sandbox: string) {
  const repo = scripted({ author: SELF_APPROVAL, settings: { sandbox } });
  await repo.taskgate('add', 'Write the work');
  expect(await repo.json('author', '1', '--foreground')).toMatchObject({ status_detail: 'awaiting_review', rounds: 0 });
  expect(repo.records(1, 'reviews/admissions.jsonl')).toMatchObject([{ pair: { reviewer_runner: 'critic' } }]);
  expect(await repo.json('set-status', '1', 'completed')).toMatchObject({ error_code: 'gates_not_passed' });
  return repo;
}

test('an unconfined author that forges a round, a status and a verdict, and deletes the binding, is caught', async () => {
  const repo = await triesToApproveItself('none');
  expect(repo.read(repo.file(1, 'trace.md'))).toContain('tampered with reviews/admissions.jsonl, reviews/rounds.jsonl');
});

test('an unconfined author cannot drop a check from its contract', async () => {
  const repo = scripted({ author: `${WRITES}; echo '{}' > "$(echo tasks/001-*)/task_contract.json"` });
  await repo.taskgate('add', 'Write the work');
  repo.write({ [repo.file(1, 'task_contract.json')]: '{"checks": ["false"]}' });
  expect(await repo.json('run', '1')).toMatchObject({ status_detail: 'contract_changed' });
});

describeWith(['bubblewrap'], 'confined', () => {
  test('an author cannot write those records at all', async () => {
    const repo = await triesToApproveItself('required');
    expect((await repo.taskgate('logs', '1')).stdout).toContain('Read-only file system');
  });

  test("a check cannot point git at another folder's hooks", async () => {
    const repo = scripted({ settings: { sandbox: 'required' } });
    const check = 'echo ../elsewhere > .git/commondir';
    expect(await repo.json('run', 'Write the work', '--check', check)).toMatchObject({ status: 'completed' });
    expect(repo.git('rev-parse', '--git-common-dir')).toBe('.git');
  });
});
