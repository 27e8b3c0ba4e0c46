import { expect, test } from 'vitest';
import { backlog } from '../support/backlog.ts';

test('bad input is named by the flag that was typed, and not by its field', async () => {
  const { taskgate } = backlog();
  const { code, stderr } = await taskgate('add', 'A task', '--priority', 'soon', '--request-id', ' ');
  expect(code).toBe(2);
  expect(stderr).toMatch(/--priority <[^;]*; --request-id <key>: /);
});

test('a title that lost its quotes is pointed out', async () => {
  const { taskgate } = backlog();
  expect((await taskgate('add', 'Fix', 'login', 'bug')).stderr).toContain('the title is "Fix"');
  expect((await taskgate('add', 'Login', 'It fails twice.')).stderr).toBe('');
});
