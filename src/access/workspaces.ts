import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { userStateDir } from '../workspace/user-state.ts';
import { Register } from './register.ts';

/** What an admin has decided about a workspace. It is kept by root, outside the reach of any agent. */
const Decided = z.object({
  /** Only a workspace that an admin created has these two. */
  name: z.optional(z.string()),
  url: z.optional(z.string()),
  archived: z.boolean(),
  /** The concurrency of its continuous drain, if that is switched on. */
  continuous_drain: z.nullable(z.int()),
});
type Decided = z.output<typeof Decided>;

export const Hosted = z.extend(Decided, { name: z.string(), root: z.string() });
export type Hosted = z.output<typeof Hosted>;

const UNDECIDED: Decided = { archived: false, continuous_drain: null };

const register = new Register(Decided);
const registerPath = (): string => join(userStateDir(), 'server/workspaces.json');

/** The given roots, then those that an admin created. Each is named after its folder, with a number if that is taken. */
export function hostedWorkspaces(roots: string[]): Hosted[] {
  const decided = register.read(registerPath());
  const created = [...decided].filter(([, { name }]) => name);
  const taken = new Set(created.map(([, { name }]) => name));
  return [...new Set([...roots, ...created.map(([root]) => root)])].map((root) => {
    const { name, ...decisions } = decided.get(root) ?? UNDECIDED;
    return { name: name ?? takeName(root, taken), root, ...decisions };
  });
}

/** With no name, the first that is not archived. */
export function pickWorkspace(all: Hosted[], name: string | undefined): Hosted {
  const found = all.find((workspace) => (name === undefined ? !workspace.archived : workspace.name === name));
  if (found) return found;
  const known = all.length > 0 ? `Name one of: ${all.map(({ name }) => name).join(', ')}.` : 'An admin can create one.';
  const wanted = name === undefined ? 'no open workspace' : `no workspace "${oneLine(name, 60)}"`;
  throw new TaskgateError('workspace_not_found', `This server has ${wanted}. ${known}`);
}

export function decide(root: string, change: Partial<Decided>): Promise<Decided> {
  return register.update(registerPath(), (all) => {
    const next = { ...UNDECIDED, ...all.get(root), ...change };
    all.set(root, next);
    return next;
  });
}

function takeName(root: string, taken: Set<string | undefined>): string {
  const stem = basename(root).replace(/^\.|[^\p{L}\p{N}_.-]+/gu, '-') || 'root';
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  taken.add(name);
  return name;
}
