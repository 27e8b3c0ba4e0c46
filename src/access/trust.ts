import { join } from 'node:path';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { shellQuote } from '../core/text.ts';
import { userStateDir } from '../workspace/user-state.ts';
import { Register } from './register.ts';

/** What a person has agreed that an agent may set going in a workspace. */
export const Trust = z.object({
  settings: z.record(z.string(), z.unknown()),
  /** Tasks' own checks. They need trust only where nothing confines them. */
  checks: z.array(z.string()),
  /** Repositories beyond the workspace's own. */
  repos: z.array(z.string()),
});
export type Trust = z.output<typeof Trust>;

/** These neither name a command nor loosen confinement. Every other setting needs trust, new ones included. */
const HARMLESS = ['author', 'reviewer', 'limits', 'track'];

const register = new Register(Trust);
const trustPath = (): string => join(userStateDir(), 'trust.json');

export function readTrust(root: string): Trust {
  return register.read(trustPath()).get(root) ?? { settings: {}, checks: [], repos: [] };
}

export async function writeTrust(root: string, trust: Trust | undefined): Promise<void> {
  await register.update(trustPath(), (all) => (trust ? all.set(root, trust) : all.delete(root)));
}

/** The settings that need trust, leaving out those at their defaults. */
export function sensitiveSettings(settings: object): Record<string, unknown> {
  const isDefault = (key: string, value: unknown): boolean =>
    key === 'sandbox' ? value === 'required' : [undefined, '[]', '{}'].includes(JSON.stringify(value));
  return Object.fromEntries(
    Object.entries(settings).filter(([key, value]) => !HARMLESS.includes(key) && !isDefault(key, value)),
  );
}

/** A setting that was removed counts too, or deleting `checks` would be a way past them. */
export function assertTrusted(root: string, settings: object, source: string): void {
  const [now, trusted] = [sensitiveSettings(settings), readTrust(root).settings];
  const changed = Object.keys({ ...now, ...trusted }).filter(
    (key) => JSON.stringify(now[key]) !== JSON.stringify(trusted[key]),
  );
  if (changed.length > 0) throw notTrusted(root, `No person has trusted what ${source} says of ${changed.join(', ')}.`);
}

export function notTrusted(root: string, cause: string, flags = ''): TaskgateError {
  return new TaskgateError(
    'not_trusted',
    `${cause} Ask the user to type \`taskgate trust${flags} --root ${shellQuote(root)}\` in their own terminal.`,
  );
}
