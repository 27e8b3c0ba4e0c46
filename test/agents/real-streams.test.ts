import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { realAgent, VENDORS } from '../support/real-agents.ts';
import { scratch } from '../support/scratch.ts';
import { drive } from './drive.ts';

const DONE = { text: 'Done.' };
const COMMAND = { shell: 'true' };

async function setUp(vendor, steps, settings?) {
  const box = scratch();
  const repos = [box.repository()];
  const model = await realAgent(box, vendor, steps, settings);
  return { box, model, start: (options = {}) => drive(box, vendor, { repos, ...options }) };
}

describeWith(['bubblewrap'], "a real CLI's stream", () => {
  describe.each(VENDORS)('%s', (vendor) => {
    test("gives each run's own usage, in mid-run too, and uses the user's model unless told another", async () => {
      const settings = vendor === 'codex' ? 'model = "users-model"' : { model: 'users-model' };
      const { start, model } = await setUp(vendor, [COMMAND, DONE, DONE, COMMAND, COMMAND, { hang: true }], settings);
      const first = await start().done;
      expect(first.usage).toMatchObject({ input_tokens: 200, output_tokens: 40 });
      const second = await start({ session: first.session, model: 'named-model' }).done;
      expect(second.usage).toMatchObject({ input_tokens: 100, output_tokens: 20 });
      expect(second.usage.cost_usd).toEqual(
        vendor === 'codex' ? null : expect.closeTo(Number(first.usage.cost_usd) / 2, 6),
      );
      expect(model.requests.map((request) => request.model)).toEqual(['users-model', 'users-model', 'named-model']);

      const { reader } = start({ session: second.session });
      await expect
        .poll(() => reader.progress().usage)
        .toEqual({ input_tokens: 200, output_tokens: 40, cost_usd: null });
      expect(reader.progress()).toMatchObject({ answered: false, session: { totals: { input_tokens: 500 } } });
    });

    test('shows a failed login while the CLI is still retrying', async () => {
      const { start } = await setUp(vendor, [{ status: 401, repeat: true }]);
      const run = start();
      await expect.poll(() => run.reader.progress().failure?.kind, { timeout: 30_000 }).toBe('login');
      expect((await run.kill()).conclusion).toMatchObject({ ok: false, failure: { kind: 'login' } });
    });

    test('gives the reset time of a spent quota', async () => {
      const resets_at = Math.floor(Date.now() / 1000) + 7200;
      const settings = vendor === 'claude' ? { env: { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' } } : undefined;
      const { start } = await setUp(vendor, [COMMAND, { quota: resets_at, repeat: true }], settings);
      expect(await start().done).toMatchObject({
        conclusion: { ok: false, failure: { kind: 'quota', resets_at } },
        usage: { input_tokens: 100, output_tokens: 20 },
      });
    });

    test.each([randomUUID, () => 'no-such-session'])('reports a session that is gone (%#)', async (id) => {
      const { start } = await setUp(vendor, [DONE]);
      const session = { id: id(), totals: { input_tokens: 1, output_tokens: 1, cost_usd: null } };
      const { conclusion } = await start({ session }).done;
      expect(conclusion).toMatchObject({ ok: false, failure: { kind: 'session_lost' } });
    });

    test('is no success when the sandbox let no command start', async () => {
      const { box, start } = await setUp(vendor, [COMMAND, DONE]);
      const broken =
        '#!/bin/sh\n[ "$1" = --help ] && exec /usr/bin/bwrap --help\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1';
      box.folder(box.bin, { bwrap: broken });
      const { conclusion, log } = await start().done;
      expect(conclusion, log).toMatchObject({ ok: false, failure: { kind: 'sandbox' } });
    });

    test('reports missing credentials as a failed login', async () => {
      const { box, start } = await setUp(vendor, [DONE], vendor === 'claude' ? { env: {} } : undefined);
      delete box.env.FAKE_KEY;
      expect((await start().done).conclusion).toMatchObject({ ok: false, failure: { kind: 'login' } });
    });

    test('reports a server that cannot be reached as transient', async () => {
      const settings =
        vendor === 'claude' ? { env: { ANTHROPIC_API_KEY: 'dummy', CLAUDE_CODE_MAX_RETRIES: 0 } } : undefined;
      const { box, start, model } = await setUp(vendor, [], settings);
      if (vendor === 'codex')
        box
          .folder(box.home)
          .sh(`sed -i 's/wire_api/request_max_retries = 0, stream_max_retries = 0, &/' .codex/config.toml`);
      await model.close();
      expect((await start().done).conclusion).toMatchObject({ ok: false, failure: { kind: 'transient' } });
    });
  });

  test("Claude Code logs in through the user's apiKeyHelper, and stops at the money left for this run", async () => {
    const steps = [COMMAND, COMMAND, DONE, { ...COMMAND, repeat: true }];
    const { start } = await setUp('claude', steps, { apiKeyHelper: 'echo dummy', env: {} });
    const first = await start().done;
    const perRequest = Number(first.usage.cost_usd) / 3;
    const second = await start({ session: first.session, maxCostUsd: perRequest * 1.5 }).done;
    expect(second.conclusion).toMatchObject({ ok: false, failure: { kind: 'budget' } });
    expect(second.usage.cost_usd).toBeCloseTo(perRequest * 2, 6);
  });
});
