import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TESTED_VERSIONS } from '../../src/operations/doctor/agents.ts';
import { describeWith } from '../support/needs.ts';
import { realAgent } from '../support/real-agents.ts';
import { PROJECT, scratch } from '../support/scratch.ts';

async function doctor(folder) {
  const { code, stdout } = await folder.taskgate('doctor', '--json');
  const checks = JSON.parse(stdout).checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]);
  return { code, ...Object.fromEntries(checks) };
}

const says = (pattern: RegExp) => expect.stringMatching(pattern);

describeWith(['bubblewrap'], 'doctor', () => {
  test('passes with both real CLIs, and makes no workspace', async () => {
    const box = scratch();
    const repo = box.repository();
    await Promise.all([realAgent(box, 'codex', []), realAgent(box, 'claude', [])]);
    const { code, stdout } = await repo.taskgate('doctor');
    expect(stdout).toMatch(
      `ok       codex     ${TESTED_VERSIONS.codex}\nok       claude    ${TESTED_VERSIONS.claude}\n`,
    );
    expect(stdout).toContain('codex can author and claude can review');
    expect(code).toBe(0);
    expect(readdirSync(repo.dir).sort()).toEqual(['.git', 'README.md']);
  });

  test('tells a user with one vendor the line to add, and passes once it is there', async () => {
    const box = scratch();
    box.folder(box.bin, { claude: '#!/bin/sh\necho 2.1.9' });
    box.folder(box.home, { '.claude/settings.json': '\n' });
    const repo = box.repository();
    expect(await doctor(repo)).toMatchObject({
      code: 1,
      codex: says(/^unused.*npm install -g @openai\/codex/),
      claude: says(/^warning: 2.1.9 is older/),
      review: says(/^failed.*assurance: isolated_same_provider/),
    });
    repo.write({ 'taskgate.yaml': 'assurance: isolated_same_provider\n' });
    expect(await doctor(repo)).toMatchObject({ code: 0, review: says(/claude can author and claude can review/) });
  });

  test('lists every problem at once', async () => {
    const box = scratch();
    box.folder(box.bin, {
      bwrap: '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1',
      codex: '#!/bin/sh\nexit 3',
      claude: '#!/bin/sh',
    });
    box.folder(box.home, { '.claude/settings.json': '{"model": }' });
    expect(await doctor(box.folder('work', { 'taskgate.yaml': 'limit: 3\n' }))).toMatchObject({
      code: 1,
      settings: says(/^failed.*unknown key limit/),
      sandbox: says(/^failed.*No permissions.*user namespaces.*sandbox: none/),
      codex: says(/^failed.*Install it again/),
      claude: says(/^failed.*settings\.json is not valid JSON.*"model": }/),
    });
  });

  test('says what to install where there is no git and no bubblewrap', async () => {
    const box = scratch();
    const work = box.folder('work', {
      'taskgate.yaml': 'author: clod\nwritable: [~/.gradle]\nagents: { mine: { command: [nope] } }\n',
    });
    box.env.PATH = box.bin;
    expect(await doctor(work)).toMatchObject({
      git: says(/^failed.*apt install git/),
      sandbox: says(/^failed.*apt install bubblewrap/),
      settings: says(/^warning.*\.gradle/),
      mine: says(/^failed.*agents\.mine\.command/),
      review: says(/^failed.*"clod".*codex, claude, cursor, mine/),
    });
  });
});

test('the versions called tested are the ones that the tests run', () => {
  const manifest = JSON.parse(readFileSync(`${PROJECT}/test/agent-clis/package.json`, 'utf8'));
  const pinned = { ...manifest.dependencies, ...manifest.devDependencies };
  expect(TESTED_VERSIONS).toEqual({ codex: pinned['@openai/codex'], claude: pinned['@anthropic-ai/claude-code'] });
});
