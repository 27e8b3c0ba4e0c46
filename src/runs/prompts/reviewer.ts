import { join } from 'node:path';
import { discarded } from '../../admission/uncommitted.ts';
import { hasObject, writePatch } from '../../git/diff.ts';
import { ignoredOnDisk } from '../../git/ignored.ts';
import type { Repository } from '../../git/repository.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { nextFindingId } from '../../review/finding-ids.ts';
import { describeRound } from '../../review/findings-file.ts';
import { constraintCriteria, packetFile } from '../../review/scrutiny.ts';
import type { Work } from '../decide/observe.ts';
import type { Launch } from '../records/launch.ts';
import { runFiles } from '../records/paths.ts';
import { guidanceFor } from './guidance.ts';
import productRules from './product.md';
import { fenced, headOf, joinParts, list, type Part, section, standingInstructions, taskSection } from './shared.ts';
import verdictRules from './verdict.md';

const INLINE_DIFF_BYTES = 96 * 1024;
const ROUNDS_SHOWN = 5;
const FILES_SHOWN = 40;

type Setting = { notebook: string; runDir: string; resumed: boolean };

/** It ends in prose, so that an agent which echoes its prompt has not thereby given a verdict. */
export function reviewerPrompt(work: Work, launch: Launch, setting: Setting): string {
  const last = work.runs.at(-1)?.outcome;
  return joinParts(
    !setting.resumed && briefing(work, launch, setting),
    section('Your answer', verdictRules),
    last?.kind === 'unusable_verdict' && section('Your last answer could not be used', last.problem),
    'Review the work now, and give your answer.',
  );
}

function briefing(work: Work, { plan, bases, landing }: Launch, { notebook, runDir }: Setting): Part {
  const { task, rounds, subject } = work;
  const reviewed = work.runs.findLast(({ outcome }) => outcome.kind === 'reviewed')?.subject;
  const packet = plan.scrutiny?.packet;
  const diffs = (name: string, from: (string | undefined)[]): Part[] =>
    plan.repositories.map((repository, index) =>
      describeDiff(repository, from[index], subject.trees[index], join(runDir, `${name}-${index + 1}.patch`), !packet),
    );
  const ids = rounds.flatMap(({ findings }) => findings.map(({ id }) => id));
  return joinParts(
    guidanceFor('reviewer', task.root, plan.settings),
    standingInstructions(work, plan),
    packet &&
      section(
        'The product',
        productRules,
        `The packet (${packet.digest}):\n\n${fenced(headOf(packetFile(task, packet)))}`,
      ),
    taskSection(work, plan),
    list(
      'Judge each of these as a criterion too:',
      constraintCriteria(plan.scrutiny, work.contract).map(({ id, text }) => `${id}: ${text}`),
    ),
    section(
      'The change',
      ...diffs(
        'change',
        bases.map(({ tree }) => tree),
      ),
    ),
    list(
      "The change discards the user's own uncommitted work in these files. That is blocking, unless the task asks for it:",
      plan.repositories.flatMap((repository, index) => discardedByAuthor(work, repository, index, bases[index])),
    ),
    list(
      'Git ignores these, so they are deleted when the work lands. That is blocking if the work needs one that no build or install makes again:',
      plan.isolation
        ? plan.repositories
            .flatMap(ignoredOnDisk)
            .filter((path) => !landing?.included?.includes(path))
            .slice(0, FILES_SHOWN)
        : [],
    ),
    list(
      'These checks were run on exactly this work, and passed:',
      work.checks.flatMap(({ command, result }) =>
        result?.passed ? `\`${command}\`, with its output in ${runFiles(task, result.run_id).stdout}` : [],
      ),
    ),
    `Your notebook, the one folder that you can write, is ${notebook}. It holds copies of the author's plan, verification, findings and deliverables, where there are any. Work that you notice and that is no part of this task goes in follow-ups.jsonl there, one object a line with a \`title\` and a \`summary\`.`,
    reviewed &&
      section(
        'Earlier rounds',
        ...rounds.slice(-ROUNDS_SHOWN).map(describeRound),
        'First see whether each earlier finding is mended. Report one that is not under its old id, and number new ' +
          `ones from ${nextFindingId(ids)}. Raise nothing new about unchanged code unless it blocks.`,
      ),
    reviewed &&
      section(
        'What changed since the last review',
        ...diffs('since-last-review', stillStored(reviewed.trees, plan.repositories)),
      ),
  );
}

/** The user may have put their own work aside between two runs, and that is not the author's to undo. */
function discardedByAuthor({ runs, subject }: Work, repository: Repository, index: number, base?: Snapshot): string[] {
  const goneFrom = (tree?: string): string[] => (base && tree ? discarded(repository, base, tree) : []);
  const gone = goneFrom(subject.trees[index]);
  if (gone.length === 0) return [];
  const byAuthors = new Set(
    runs
      .filter(({ kind }) => kind === 'author')
      .flatMap((run) => {
        const already = new Set(goneFrom(run.subject.trees[index]));
        return goneFrom(run.after[index]?.tree).filter((path) => !already.has(path));
      }),
  );
  return gone.filter((path) => byAuthors.has(path)).slice(0, FILES_SHOWN);
}

function describeDiff(
  repository: Repository,
  from: string | undefined,
  to: string | undefined,
  file: string,
  isInline: boolean,
): Part {
  if (!from || !to) return undefined;
  if (from === to) return `Nothing changed in ${repository.worktree}.`;
  writePatch(repository, from, to, file);
  if (!isInline) return `The diff of ${repository.worktree} is in ${file}. Read it once you have used the product.`;
  return `In ${repository.worktree}, \`git diff ${from} ${to}\`:\n\n${fenced(headOf(file, INLINE_DIFF_BYTES))}`;
}

/** Only the base is pinned, so `git gc` may have dropped the tree of an earlier round. */
function stillStored(trees: string[], repositories: Repository[]): (string | undefined)[] {
  return repositories.map((repository, index) =>
    hasObject(repository, trees[index] ?? '') ? trees[index] : undefined,
  );
}
