import * as z from 'zod/mini';
import { recordAuthors } from '../../access/authors.ts';
import { ROLES } from '../../access/caller.ts';
import { newToken } from '../../access/tokens.ts';
import { readUsers, type StoredUser, User, updateUsers } from '../../access/users.ts';
import { TaskgateError } from '../../core/errors.ts';
import { digest } from '../../core/ids.ts';
import { described, optional } from '../../core/schema.ts';
import { timestamp } from '../../core/time.ts';
import { oneOf } from '../backlog/inputs.ts';
import { type Context, defineOperation } from '../operation.ts';
import { workspacesOf } from './workspaces.ts';

const name = described(
  z.string().check(z.trim(), z.regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, 'expected letters, digits, . _ and -')),
  'the name that its changes are recorded under',
);
const email = optional(
  z.string().check(z.trim(), z.regex(/^([^\s<>@\p{C}]{1,64}@[^\s<>@\p{C}]{1,190})?$/u, 'expected an email address')),
  'for the commits of the tasks that it creates',
);

const Shown = z.extend(User, { revoked: z.boolean() });
type Shown = z.output<typeof Shown>;
const WithToken = z.extend(Shown, { token: z.string() });

export const create = defineOperation({
  input: z.strictObject({
    name,
    role: optional(oneOf(ROLES), 'default: member'),
    email,
    agent: optional(z.boolean(), "the token is an agent's, and makes no person's decision"),
  }),
  output: WithToken,
  async run({ name, role = 'member', email, agent }) {
    const token = newToken('user');
    const user: StoredUser = {
      name,
      role,
      kind: agent ? 'agent' : 'person',
      email: email || null,
      created_at: timestamp(),
      token_digest: digest(token),
    };
    await updateUsers((users) => {
      if (users.has(keyOf(name)))
        throw new TaskgateError('name_taken', `${name} exists. \`taskgate user rotate-token\` gives it a new token.`);
      users.set(keyOf(name), user);
    });
    return { ...shown(user), token };
  },
});

export const list = defineOperation({
  input: z.strictObject({}),
  output: z.array(Shown),
  run: () => readUsers().map(shown),
});

export const update = defineOperation({
  input: z.strictObject({ name, role: optional(oneOf(ROLES), 'the new role'), email }),
  output: Shown,
  async run({ name, role, email }, context) {
    const change = { ...(role && { role }), ...(email !== undefined && { email: email || null }) };
    const user = await changeUser(name, change, context);
    if (email !== undefined) for (const { root } of workspacesOf(context)) await recordAuthors(root);
    return user;
  },
});

export const rotate = defineOperation({
  input: z.strictObject({ name }),
  output: WithToken,
  async run({ name }, context) {
    const token = newToken('user');
    return { ...(await changeUser(name, { token_digest: digest(token) }, context)), token };
  },
});

export const revoke = defineOperation({
  input: z.strictObject({ name }),
  output: Shown,
  run: ({ name }, context) => changeUser(name, { token_digest: null }, context),
});

function changeUser(name: string, change: Partial<StoredUser>, { caller }: Context): Promise<Shown> {
  return updateUsers((users) => {
    const user = users.get(keyOf(name));
    if (!user) throw new TaskgateError('user_not_found', `There is no user ${name}. See \`taskgate user list\`.`);
    Object.assign(user, change);
    if (caller?.hosted && ![...users.values()].some(administers))
      throw new TaskgateError('forbidden', `${name} is the last admin. Make another person an admin first.`);
    return shown(user);
  });
}

function administers({ role, kind, token_digest }: StoredUser): boolean {
  return role === 'admin' && kind === 'person' && token_digest !== null;
}

/** Two names that differ only in case would pass for each other in a history. */
function keyOf(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

function shown({ token_digest, ...user }: StoredUser): Shown {
  return { ...user, revoked: token_digest === null };
}
