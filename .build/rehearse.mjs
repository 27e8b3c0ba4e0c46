// Types the frequent commands in a scratch repository, to learn which modules and which bytecode each one uses.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const APPROVAL = { verdict: 'approved', criteria: [{ id: 'c1', status: 'PASS', evidence: 'work:1' }] };

const SCRIPT = `
taskgate() { "$NODE" "$COMMAND" "$@"; }
git init -q repo && cd repo && touch taskgate.yaml && git remote add origin ../remote.git
taskgate init
taskgate add First && rm taskgate.yaml
taskgate add Second 'A summary.' --accept 'It works' --after 1
taskgate ready; taskgate claim 1 --as build; taskgate note 1 'A note.'; taskgate list; taskgate query --json
taskgate link 1 https://example.com; taskgate release 1; taskgate edit 1 --priority high; taskgate history 1
taskgate dep remove 2 1; taskgate dep add 2 1; taskgate set-status 1 completed; taskgate show 2
echo 'A private name' > .state/private-history-markers
git add -A && git -c user.name=Build -c user.email=build@example.com commit -qm Start && mkdir .git/taskgate
taskgate health; taskgate pre-push
cat > taskgate.yaml <<'END'
author: writer
reviewer: critic
sandbox: none
checks: [test -s work]
agents:
  writer: { command: [sh, -c, echo $TASKGATE_TASK > work], family: one }
  critic: { command: [echo, '${JSON.stringify(APPROVAL)}'], family: two }
END
# Settings that were just written are not cached, and would bring the YAML parser into the next command's slice.
sleep 0.05; taskgate prompt author
taskgate author 2; taskgate wait 2; taskgate state 2; taskgate admission 1; taskgate review 2; taskgate wait 2
for query in status logs trace phases actuality; do taskgate $query 2; done
taskgate run Third
until [ "$(cat "$NOTES"/_watch | grep -cx main)" = 3 ]; do sleep 0.05; done
`;

/** Gives the modules that each command fetched. A command that ran from its slice has also saved its bytecode. */
export function rehearse() {
  const home = mkdtempSync(join(tmpdir(), 'taskgate-build-'));
  const NOTES = join(home, 'notes');
  const NODE_OPTIONS = `--require ${JSON.stringify(resolve('.build/record.cjs'))}`;
  const env = {
    HOME: home,
    PATH: process.env.PATH,
    NODE: process.execPath,
    COMMAND: resolve('dist/taskgate.cjs'),
    NOTES,
    NODE_OPTIONS,
  };
  try {
    mkdirSync(NOTES);
    execFileSync('sh', ['-ec', SCRIPT], { cwd: home, env, stdio: 'pipe', timeout: 120_000 });
    return new Map(
      readdirSync(NOTES).map((command) => [command, readFileSync(join(NOTES, command), 'utf8').split('\n')]),
    );
  } catch (error) {
    console.warn(
      `The commands could not be rehearsed here, so they will start a little slower: ${error.stderr ?? error}`,
    );
    return new Map();
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
