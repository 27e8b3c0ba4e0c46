import type { Work } from '../../runs/decide/observe.ts';
import type { Landing } from '../../runs/records/isolation.ts';
import { blocked, type Ending, type Launch } from '../../runs/records/launch.ts';
import { finalise } from '../../runs/steps/finalise.ts';
import { startRun } from '../../runs/steps/start.ts';
import { look } from '../../runs/watch/drive.ts';
import type { Owner } from '../../runs/watch/owner.ts';

/** A person's `accept`, if it is for this very work. */
export function overrideOf({ reviewed }: Work, { landing }: Launch): Landing['override'] {
  return landing?.override?.tree === reviewed.trees[0] ? landing?.override : undefined;
}

/** The checks that were green on what the person accepted, and are not yet on its merge. They overruled none of those. */
export function owedChecks(work: Work, launch: Launch): string[] {
  const green = overrideOf(work, launch)?.green ?? [];
  return work.checks.flatMap(({ command, result }) => (green.includes(command) && !result?.passed ? command : []));
}

/** Runs those checks. If one fails, the override is withdrawn and the person decides again. */
export async function checkAccepted(owner: Owner, work: Work): Promise<Ending | undefined> {
  for (const command of owedChecks(work, owner.launch)) {
    await finalise(owner, await startRun({ kind: 'check', command }, look(owner), owner.launch));
    if (owner.interruption()) return undefined;
  }
  const red = owedChecks(look(owner), owner.launch).map((command) => `\`${command}\``);
  if (red.length === 0) return undefined;
  await owner.amend({ landing: { override: undefined } });
  return blocked(
    'gates_failed',
    `${red.join(', ')} passed on the accepted work, and fails once that is merged with what has landed since. Run the task to have it mended, or accept it again to land it red.`,
  );
}
