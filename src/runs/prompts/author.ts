import { describeRound } from '../../review/findings-file.ts';
import { isApproval } from '../../review/rounds.ts';
import { readTail } from '../../store/read.ts';
import type { Work } from '../decide/observe.ts';
import { type Launch, writes } from '../records/launch.ts';
import { runFiles } from '../records/paths.ts';
import { guidanceFor } from './guidance.ts';
import notebookRules from './notebook.md';
import { fenced, joinParts, list, type Part, section, standingInstructions, taskSection } from './shared.ts';

const CHECK_OUTPUT_BYTES = 12 * 1024;

/** A resumed session has the guidance already. It gets the task again, which the user may have edited. */
export function authorPrompt(
  work: Work,
  launch: Launch,
  { notebook, resumed }: { notebook: string; resumed: boolean },
): string {
  const { plan } = launch;
  const last = work.runs.findLast(({ kind }) => kind === 'author');
  return joinParts(
    !resumed && guidanceFor('author', work.task.root, plan.settings),
    !resumed && standingInstructions(work, plan),
    taskSection(work, plan),
    !writes(plan) && 'You can read the repositories and cannot change them. Put your answer in findings.md.',
    list(
      'Checks that must pass:',
      work.checks.map(({ command }) => `\`${command}\``),
    ),
    section('Your notebook', `Your notebook is ${notebook}.`, !resumed && notebookRules),
    last &&
      last.outcome.kind !== 'authored' &&
      'An earlier run of this step was cut short. See what it left, and go on from there.',
    thingsToMend(work, launch),
    'Do the work now, and end with a short account of what you did.',
  );
}

/** Empty when the author has been told of nothing wrong. */
export function thingsToMend(work: Work, launch: Launch): string {
  const round = work.rounds.at(-1);
  const isOpen = round && !isApproval(round) && work.runs.some(({ outcome }) => outcome.kind === 'reviewed');
  const hasAuthored = work.runs.some(({ outcome }) => outcome.kind === 'authored');
  const heads = launch.bases.flatMap(({ head }) => head ?? []).join(' or ');
  const undo = `Take them out of your commits: \`git restore --staged --source=${heads || '<an empty tree>'} -- <paths>\`, then commit.`;
  return joinParts(
    isOpen &&
      section(
        'The reviewer asked for rework',
        describeRound(round),
        !round.subject && 'Its findings are in findings.md, in your notebook.',
        'Mend every failed criterion and blocking finding.',
      ),
    work.reviewed !== work.subject &&
      'Your approved work has been merged with what other tasks landed meanwhile. The checkout now holds both.',
    failedCheck(work),
    hasAuthored &&
      section(
        'Still to put right',
        ...work.paperwork.map(({ gate, reason }) => (gate === 'own_files_committed' ? `${reason} ${undo}` : reason)),
      ),
  );
}

function failedCheck({ task, runs }: Work): Part {
  const check = runs.findLast(({ outcome }) => outcome.kind === 'checked');
  if (check?.outcome.kind !== 'checked' || check.outcome.passed) return undefined;
  const { stdout } = runFiles(task, check.run_id);
  const { text, whole } = readTail(stdout, CHECK_OUTPUT_BYTES);
  return section(
    'A check failed',
    `\`${check.command}\` ${check.outcome.note}.`,
    `${whole ? 'Its output' : `The end of its output, which is whole in ${stdout}`}:\n\n${fenced(text)}`,
  );
}
