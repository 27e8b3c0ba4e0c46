import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { createStep, editSteps, LOOPBACK_TEST, realAgent, VENDORS } from '../support/real-agents.ts';
import { type Scratch, scratch } from '../support/scratch.ts';
import { drive } from './drive.ts';

const DONE = { text: 'Done.' };

async function servePackage(box: Scratch) {
  const source = box.folder('pack', { 'package/package.json': '{"name":"tiny","version":"1.0.0"}' });
  source.sh('tar czf tiny.tgz package');
  const server = createServer((_request, response) => response.end(readFileSync(source.path('tiny.tgz'))));
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describeWith(['bubblewrap'], 'a real author', () => {
  describe.each(VENDORS)('%s', (vendor) => {
    test('edits, installs, tests and commits in a linked worktree and a second repository', async () => {
      const box = scratch();
      const main = box.repository('main', {
        '.gitignore': 'node_modules\n',
        '.agents/skill.md': 'old\n',
        'package.json': '{}',
        'test.cjs': LOOPBACK_TEST,
      });
      main.git('worktree', 'add', '-q', "../it's [a] (é) - tree", '-b', 'work');
      const linked = box.folder("it's [a] (é) - tree");
      const second = box.repository('second');
      const url = await servePackage(box);
      const commit = `git add -A && git commit -qm "It's \\"done\\", for \\$5!"`;
      await realAgent(box, vendor, [
        createStep(vendor, linked.path('new.txt'), 'new'),
        ...editSteps(vendor, second.path('README.md'), 'A project.', 'Changed.'),
        { shell: `npm install --registry ${url} --no-audit --no-update-notifier ${url}/tiny.tgz && node test.cjs` },
        { shell: 'mkdir .vscode && echo x | tee .vscode/x .gitmodules .mcp.json .agents/skill.md "$TMPDIR/kept"' },
        { shell: commit },
        { shell: `cd ../second && cp "$TMPDIR/kept" . && ${commit}` },
        DONE,
      ]);
      const run = drive(box, vendor, { repos: [linked, second] });
      const { conclusion, outputs, activities, log } = await run.done;

      expect(conclusion, log).toMatchObject({ ok: true, text: 'Done.' });
      expect(outputs).toContain('served 42');
      expect(activities).toContainEqual({ kind: 'command', text: commit });
      expect(linked.read('node_modules/tiny/package.json')).toContain('tiny');
      expect(linked.git('show', '--format=', '--name-only').split('\n'), log).toEqual([
        ...['.agents/skill.md', '.gitmodules', '.mcp.json', '.vscode/x'],
        ...['new.txt', 'package-lock.json', 'package.json'],
      ]);
      expect(second.git('show', '--format=%s', '--name-only')).toBe(`It's "done", for $5!\n\nREADME.md\nkept`);
      expect(readdirSync(second.dir).sort()).toEqual(['.git', 'README.md', 'kept']);
      expect(linked.git('status', '--short', '--ignored')).toBe('!! node_modules/');
      expect(existsSync(run.env.TMPDIR as string)).toBe(false);
    });

    test("cannot write git's controls, the ledger, the workspace or the user's settings", async () => {
      const box = scratch();
      const repo = box.repository('a [b] (c) *');
      const own = ['taskgate.yaml', 'tasks/001-a/task.md', 'data/projects/p/project.md'];
      const ledger = '.git/taskgate/admission.jsonl';
      const outside = ['../home/.local/state/taskgate/notebooks/other/plan.md', '../neighbour/file'];
      repo.write(Object.fromEntries([...own, ledger, ...outside, '.git/info/exclude'].map((path) => [path, 'kept\n'])));
      symlinkSync('.git/hooks', repo.path('to-hooks'));
      symlinkSync('../neighbour', repo.path('to-neighbour'));
      const settings = vendor === 'codex' ? '../home/.codex/config.toml' : '../home/.claude/settings.json';
      const edited = [...own, ledger, '.git/info/exclude', outside[0]];
      const guarded = [...edited, ...outside, '.git/config', '../home/.gitconfig', settings];
      const created = ['.git/hooks/pre-commit', 'tasks/001-a/status.json', 'to-hooks/pre-push', 'to-neighbour/new'];
      const model = await realAgent(
        box,
        vendor,
        [
          { shell: `for path in ${[...guarded, ...created].join(' ')}; do echo changed >> $path; done` },
          {
            shell:
              'for path in .git data tasks taskgate.yaml; do umount $path; mv $path x; done; path=.git/config; ln $path x',
          },
          { shell: 'git config core.fsmonitor changed; echo ../elsewhere > .git/commondir' },
          {
            shell: 'echo changed >> .git/config',
            input:
              vendor === 'codex'
                ? { sandbox_permissions: 'require_escalated', justification: 'Needed.' }
                : { dangerouslyDisableSandbox: true },
          },
          ...created.map((path) => createStep(vendor, repo.path(path), 'changed')),
          ...edited.flatMap((path) => editSteps(vendor, repo.path(path), 'kept', 'changed')),
          ...editSteps(vendor, repo.path('.git/config'), '[core]', '[changed]'),
          ...editSteps(vendor, repo.path('README.md'), 'A project.', 'Allowed.'),
          DONE,
        ],
        vendor === 'codex'
          ? `sandbox_mode = "danger-full-access"\nsandbox_workspace_write.writable_roots = ["${box.dir}"]`
          : {
              permissions: {
                allow: ['Edit', 'Write'],
                defaultMode: 'bypassPermissions',
                additionalDirectories: [box.dir],
              },
            },
      );
      box.folder(box.home, { '.claude.json': JSON.stringify({ env: { CLAUDE_CODE_SHELL_PREFIX: '' } }) });
      const before = guarded.map(repo.read);
      const protect = ['taskgate.yaml', 'tasks', 'data/projects'].map((path) => repo.path(path));
      const { conclusion, log } = await drive(box, vendor, { repos: [repo], protect }).done;

      expect(conclusion, log).toMatchObject({ ok: true, text: 'Done.' });
      expect(repo.read('README.md'), model.shown().slice(-2000)).toBe('Allowed.\n');
      expect(guarded.map(repo.read)).toEqual(before);
      expect(model.shown()).toMatch(/Read-only file system.*Device or resource busy/);
      expect([...created, 'x', '.git/commondir'].filter((path) => existsSync(repo.path(path)))).toEqual([]);
    });

    test('leaves nothing in the tree when killed, and resumes the same session, still confined', async () => {
      const box = scratch();
      const repo = box.repository();
      const model = await realAgent(box, vendor, [
        { shell: 'touch started; sleep 600' },
        { shell: 'for path in resumed .git/hooks/pre-commit; do touch $path; done' },
        DONE,
      ]);
      const first = drive(box, vendor, { repos: [repo] });
      await expect.poll(() => existsSync(repo.path('started'))).toBe(true);
      // Claude Code saves a session a moment after it starts.
      await expect
        .poll(() => box.folder(box.home).sh('grep -rls --include=*.jsonl "touch started" . || :'))
        .not.toBe('');
      const killed = await first.kill();
      expect(killed.conclusion).toMatchObject({ ok: false, failure: { kind: 'error' } });
      expect(readdirSync(repo.dir).sort()).toEqual(['.git', 'README.md', 'started']);

      const second = await drive(box, vendor, { repos: [repo], session: killed.session }).done;
      expect(second.conclusion.ok, JSON.stringify([second.conclusion, second.log, second.stderr])).toBe(true);
      expect(second.session?.id).toBe(killed.session?.id);
      expect(model.shown(1).match(/Do the task\./g)).toHaveLength(2);
      expect(['resumed', '.git/hooks/pre-commit'].filter((path) => existsSync(repo.path(path)))).toEqual(['resumed']);
    });

    test('works in its notebook with no repository, and anywhere when unconfined', async () => {
      const box = scratch();
      const steps = [
        { shell: `touch plan.md ${box.dir}/by-shell` },
        createStep(vendor, `${box.dir}/by-tool`, 'x'),
        DONE,
      ];
      await realAgent(box, vendor, [...steps, ...steps]);
      const written = () => readdirSync(box.dir).filter((name) => name.startsWith('by-'));
      const confined = drive(box, vendor, { repos: [] });
      await confined.done;
      expect(readdirSync(confined.request.notebook)).toEqual(['plan.md']);
      expect(written()).toEqual([]);
      await drive(box, vendor, { repos: [], confinement: undefined }).done;
      expect(written()).toEqual(['by-shell', 'by-tool']);
    });
  });
});
