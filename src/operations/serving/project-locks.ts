import { posix } from 'node:path';
import { isUnconfined } from '../../access/caller.ts';
import { opens, projectLocks } from '../../access/project-tokens.ts';
import { hasCode, TaskgateError } from '../../core/errors.ts';
import { parse } from '../../core/schema.ts';
import { projectName } from '../../tasks/project-name.ts';
import { callOperation, operations } from '../table.ts';
import type { Call } from './call.ts';
import { strings, taskNamed } from './subject.ts';

/** All that a grant allows. */
const GRANTED = ['task_add_note', 'task_link_artifact'];

/** A change needs the token of each project that its task is in, is joining, or is becoming part of. */
export function assertProjectsOpen(call: Call): void {
  const { name, input, root, caller } = call;
  // This is how a lost token is replaced.
  if (name === 'project_rotate_token' && isUnconfined(caller)) return;
  if (name === 'project_rotate_token' && !projectLocks(root).has(slugOf(`${input.project}`)))
    throw new TaskgateError('invalid_token', 'That project has no token to replace. Ask an admin to give it one.');
  if (projectLocks(root).size === 0) return;

  const task = taskNamed(call, input.task);
  const links = [
    ...[task, taskNamed(call, input.parent)].flatMap((named) => named?.projects ?? []),
    ...[input.projects, input.project, input.kind === 'projects' && input.paths].flatMap(strings),
  ];
  const slug = closedProject(call, links, GRANTED.includes(name) ? task : undefined);
  if (!slug) return;
  const cause =
    call.projectTokens.length > 0 ? 'That token does not allow this change to' : 'A token is needed to change';
  throw new TaskgateError('invalid_token', `${cause} the project ${slug}. Pass the project's token as project_token.`);
}

/** A claim of the next ready task passes over those whose project the caller cannot change. */
export async function claimNextOpen(call: Call): Promise<unknown> {
  const { input, context, root } = call;
  if (projectLocks(root).size === 0) return callOperation('task_claim', input, context);
  parse((await operations.task_claim.load()).input, input, 'Invalid input');
  const filters = Object.keys((await import('../backlog/filters.ts')).scopeFilters);
  const scope = Object.fromEntries(Object.entries(input).filter(([field]) => filters.includes(field)));
  for (const { slug, projects } of (await callOperation('task_ready', scope, context)).tasks) {
    if (closedProject(call, projects)) continue;
    try {
      return await callOperation('task_claim', { ...input, task: slug }, context);
    } catch (error) {
      if (!hasCode(error, 'already_claimed', 'not_ready')) throw error;
    }
  }
  throw new TaskgateError('nothing_ready', 'No task is ready, apart from any in projects that need a project_token.');
}

function closedProject(call: Call, links: string[], task?: Parameters<typeof opens>[2]): string | undefined {
  const locks = projectLocks(call.root);
  return links
    .flatMap((link) => [slugOf(link), projectName(link.trim())])
    .find((slug) => {
      const lock = locks.get(slug);
      return lock && !opens(lock, call.projectTokens, task);
    });
}

/** However the path is spelt, it is stored normalised. */
function slugOf(link: string): string {
  return projectName(posix.normalize(link.trim()));
}
