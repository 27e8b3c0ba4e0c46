import { readFileSync, writeSync } from 'node:fs';
import { asTaskgateError } from '../../core/errors.ts';
import { parse } from '../../core/schema.ts';
import { locate, readTask } from '../../tasks/task.ts';
import { drive } from './drive.ts';
import { Assignment, type Reply } from './protocol.ts';
import { staySmall } from './stay-small.ts';
import { takeTask } from './take.ts';

/** The detached process that owns a task's run from its launch to its end. */
export async function watcherMain(): Promise<void> {
  reply({ reply: 'awake' });
  staySmall();
  try {
    const { root, folder, plan, boundary, reattaching } = parse(
      Assignment,
      JSON.parse(readFileSync(0, 'utf8')),
      'The assignment',
    );
    const owner = await takeTask(readTask(locate(root, folder)), plan, boundary, reattaching);
    // An agent with no watcher has no brakes, so being told to end takes the agent along.
    for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => owner.stop());
    process.on('SIGHUP', () => {});
    await drive(owner, { underWay: () => reply({ reply: 'under_way' }) });
    reply({ reply: 'ended' });
  } catch (error) {
    reply({ reply: 'error', error: asTaskgateError(error).toJSON() });
    process.exitCode = 1;
  }
}

function reply(message: Reply): void {
  try {
    writeSync(1, `${JSON.stringify(message)}\n`);
  } catch {
    // The launcher has gone, as it may at any time.
  }
}
