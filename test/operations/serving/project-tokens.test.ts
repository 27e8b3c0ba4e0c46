import { expect, test } from 'vitest';
import { callAs } from '../../../src/operations/serving/call.ts';
import { backlog } from '../../support/backlog.ts';

const AGENT = { name: 'agent', role: 'member', kind: 'agent', hosted: false, via: 'mcp' };
const ADMIN = { ...AGENT, role: 'admin', kind: 'person', via: 'rest' };

async function lockedProject() {
  const repo = backlog();
  const served = (name, input, caller = AGENT) => callAs(caller, name, input, { cwd: repo.dir, env: {} });
  const outcome = (name, input, caller?) =>
    served(name, input, caller).then(
      () => 'ok',
      (error) => error.code,
    );
  const { token } = await served('project_create', { title: 'Shop' });
  for (const title of ['One', 'Two'])
    await served('task_create', { title, projects: ['shop'], priority: 'urgent', project_token: token });
  await served('task_create', { title: 'Outside' });
  return { repo, served, outcome, token };
}

test('every change to a project needs its token, and no read does', async () => {
  const { repo, served, outcome, token } = await lockedProject();
  const other = (await served('project_create', { title: 'Other' })).token;
  const spellings = [
    'shop',
    ' shop ',
    'data/projects/shop/',
    'data/projects/shop/.',
    'data/projects//shop/./project.md',
  ];
  const changes = [
    ...spellings.map((link) => ['task_create', { title: 'New', projects: [link] }]),
    ['task_create', { title: 'Child', parent: 1 }],
    ['task_add_note', { task: '001-one', text: 'A note' }],
    ['dependency_add', { task: 2, blocker: 1 }],
    ['task_claim', { task: 4, as: 'worker' }],
    ['task_transition', { task: 2, to_state: 'blocked' }],
    ['task_update', { task: 2, projects: [] }],
    ['task_attach', { task: 3, kind: 'projects', paths: ['shop'] }],
    ['project_archive', { project: 'shop' }],
  ];
  for (const [name, input] of changes) {
    const tries = [undefined, other, token];
    const outcomes = [];
    for (const project_token of tries) outcomes.push(await outcome(name, { ...input, project_token }, ADMIN));
    expect(outcomes, JSON.stringify([name, input])).toEqual(['invalid_token', 'invalid_token', 'ok']);
  }
  expect(await outcome('task_get', { task: 1 })).toBe('ok');
  expect(JSON.stringify(await served('project_get', { project: 'shop' })) + repo.sh('cat .state/*.json')).not.toContain(
    token,
  );
  expect(await repo.outcome('task_add_note', { task: 1, text: 'At a terminal' })).toBe('ok');
});

test('a claim of the next task passes over a project whose token it lacks', async () => {
  const { served, outcome, token } = await lockedProject();
  expect((await served('task_claim', { as: 'a' })).title).toBe('Outside');
  expect(await outcome('task_claim', { as: 'b' })).toBe('nothing_ready');
  expect((await served('task_claim', { as: 'b', project_token: token })).title).toBe('One');
});

test('a grant allows notes and links on one task, until the token is replaced', async () => {
  const { served, outcome, token } = await lockedProject();
  expect(await outcome('project_grant', { task: 1 })).toBe('invalid_token');
  const project_token = (await served('project_grant', { task: 1, project_token: token })).token;
  const uses = [
    ['task_add_note', { task: 1, text: 'Granted' }, 'ok'],
    ['task_link_artifact', { task: 1, target: 'main' }, 'ok'],
    ['task_add_note', { task: 2, text: 'Another task' }, 'invalid_token'],
    ['task_update', { task: 1, title: 'Mine' }, 'invalid_token'],
    ['project_grant', { task: 1 }, 'invalid_token'],
    ['project_rotate_token', { project: 'shop' }, 'invalid_token'],
  ];
  for (const [name, input, expected] of uses)
    expect(await outcome(name, { ...input, project_token }), name).toBe(expected);

  const next = (await served('project_rotate_token', { project: 'shop', project_token: token })).token;
  const note = (project_token) => outcome('task_add_note', { task: 1, text: 'Again', project_token });
  expect([await note(project_token), await note(token), await note(next)]).toEqual([
    'invalid_token',
    'invalid_token',
    'ok',
  ]);
});

test('only an admin replaces a lost token, or locks a project that was open', async () => {
  const { repo, outcome } = await lockedProject();
  expect(await repo.call('project_create', { title: 'Open' })).not.toHaveProperty('token');
  for (const project of ['shop', 'open']) {
    expect(await outcome('project_rotate_token', { project })).toBe('invalid_token');
    expect(await outcome('project_rotate_token', { project }, ADMIN)).toBe('ok');
  }
  await repo.call('project_rotate_token', { project: 'shop', remove: true });
  expect(await outcome('task_add_note', { task: 1, text: 'Open again' })).toBe('ok');
});
