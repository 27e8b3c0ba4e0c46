import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { realAgent } from '../support/real-agents.ts';
import { scripted, WRITES } from '../support/scripted.ts';

const APPLICATION = 'export default { api_version: 1, completion_problems: () => [] };\n';
const ANSWER = {
  verdict: 'approved',
  criteria: [{ id: 'c1', status: 'PASS', evidence: 'work.txt:1' }],
  findings: [],
  product: {
    ...{
      user_job: 'Read it',
      required_actor: 'A reader',
      observable_result: 'It printed',
      strongest_false_proxy: 'A test',
    },
    ...{ verdict: 'satisfied', evidence: 'I ran `cat work.txt`' },
  },
};

describeWith(['bubblewrap'], 'in the sandbox', () => {
  test.each(['codex', 'claude'] as const)(
    'the real %s gives a product verdict, and the author cannot write the application',
    async (reviewer) => {
      const author = `echo '// edited' >> app.mjs; ${WRITES}`;
      const repo = scripted({ author, settings: { reviewer, sandbox: 'required' }, files: { 'app.mjs': APPLICATION } });
      const model = await realAgent(repo.area, reviewer, [{ shell: 'cat work.txt' }, { json: ANSWER }]);
      await repo.taskgate('add', 'Cart');
      await repo.taskgate('author', '1', '--application', './app.mjs', '--foreground');
      expect(repo.read('app.mjs')).toBe(APPLICATION);
      const packet = repo.file(1, 'packet.md');
      repo.write({ [packet]: 'A reader can read it.\n' });
      expect(await repo.json('product-review', '1', '--packet', packet, '--foreground')).toMatchObject({
        status: 'completed',
      });
      expect(model.shown(0)).toContain('A reader can read it.');
      expect(existsSync(repo.path(repo.file(1, 'reviews/product-review.html')))).toBe(true);
    },
  );
});
