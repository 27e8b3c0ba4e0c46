import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { requiredEvidenceIds } from '../../completion/paperwork.ts';
import { isWithin } from '../../git/repository.ts';
import { readText } from '../../store/read.ts';
import { eachChunk } from '../../store/stream.ts';
import { replaceFile } from '../../store/write.ts';
import type { Work } from '../decide/observe.ts';
import type { Plan } from '../records/launch.ts';
import { INSTRUCTIONS_FILE } from '../records/paths.ts';

const MAX_INSTRUCTION_BYTES = 64 * 1024;
export const PREFERENCES_FILE = 'tasks/USER_PREFERENCES.md';

export type Part = string | false | undefined;

export function joinParts(...parts: Part[]): string {
  return parts.flatMap((part) => (part ? part.trim() : [])).join('\n\n');
}

export function section(heading: string, ...parts: Part[]): Part {
  const body = joinParts(...parts);
  return body && `# ${heading}\n\n${body}`;
}

export function list(label: string, items: string[]): Part {
  return items.length > 0 && `${label}\n${items.map((item) => `- ${item}`).join('\n')}`;
}

/** The fence is longer than any in the text, so the text cannot end it and pose as part of the prompt. */
export function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

export function taskSection({ task, contract }: Work, plan: Plan): Part {
  const described = (id: string): string => contract.evidence.find((item) => item.id === id)?.description ?? id;
  return section(
    `Task ${task.id}: ${task.title}`,
    `In the user's words:\n\n${fenced(task.body)}`,
    list(
      'Criteria:',
      contract.criteria.map(({ id, text }) => `${id}: ${text}`),
    ),
    list('Hard constraints:', contract.constraints),
    list('Forbidden substitutions:', contract.forbidden),
    list('Review gates:', contract.reviewGates),
    list(
      'Evidence that must pass in verification.md, under these ids:',
      requiredEvidenceIds(contract, plan.binding).map((id) => `\`${id}\`: ${described(id)}`),
    ),
    list(
      'Repositories:',
      plan.repositories.map(({ worktree }) => worktree),
    ) || 'This task has no repository.',
  );
}

export function standingInstructions(work: Work, plan: Plan): Part {
  return joinParts(
    section("The repository's instructions", repositoryInstructions(work, plan)),
    section("The user's preferences", readText(join(work.task.root, PREFERENCES_FILE))),
  );
}

/** Kept as the first author found them, so that no author can write its reviewer's instructions. */
function repositoryInstructions({ task, runs }: Work, { repositories }: Plan): string {
  const kept = join(task.dir, INSTRUCTIONS_FILE);
  if (runs.some(({ kind }) => kind === 'author')) return readText(kept) ?? '';
  const paths = repositories.flatMap(({ worktree }) =>
    ['AGENTS.md', 'CLAUDE.md']
      .map((name) => join(worktree, name))
      .filter(existsSync)
      .map((path) => realpathSync.native(path))
      .filter((path) => isWithin(worktree, path) && statSync(path).isFile()),
  );
  const text = joinParts(...[...new Set(paths)].map((path) => `From ${path}:\n\n${fenced(headOf(path))}`));
  if (text || existsSync(kept)) replaceFile(kept, text);
  return text;
}

export function headOf(path: string, limit = MAX_INSTRUCTION_BYTES): string {
  const chunks: Buffer[] = [];
  const read = eachChunk(path, (chunk) => chunks.push(Buffer.from(chunk)), 0, limit);
  const rest = read < statSync(path).size ? `\n[Cut short here. Read the rest in ${path}.]` : '';
  return new TextDecoder().decode(Buffer.concat(chunks)) + rest;
}
