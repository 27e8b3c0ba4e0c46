import type { VNode } from 'preact';
import { change } from '../actions/change.ts';
import { useSite } from '../data/access.ts';
import type { OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { signIn } from '../data/session.ts';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { Checkbox, Field, Form, FormDialog, type Values } from '../ui/form.tsx';
import { Tag } from '../ui/marks.tsx';
import { Loaded, Panel } from '../ui/parts.tsx';
import { sentence } from '../ui/words.ts';

type User = OutputOf<'user_list'>[number];

export function Users(): VNode {
  const add = (
    <button type="button" onClick={() => openDialog(<AddUser />)}>
      Add a user
    </button>
  );
  return (
    <Panel title="Users" aside={add}>
      <Loaded query={useQuery(undefined, 'user_list', {})}>
        {(users) => (
          <ul class="rows">
            {users.map((user) => (
              <Row key={user.name} {...user} />
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

function Row(user: User): VNode {
  const button = (label: string, Question: (user: User) => VNode): VNode => (
    <button type="button" onClick={() => openDialog(<Question {...user} />)}>
      {label}
    </button>
  );
  return (
    <li class="line wrap">
      <strong>{user.name}</strong>
      {user.revoked ? <Tag tone="bad">Revoked</Tag> : <Tag>{sentence(user.role)}</Tag>}
      {user.kind === 'agent' && <Tag tone="review">Agent</Tag>}
      <span class="muted">{user.email}</span>
      <div class="actions end">
        {button('Edit', EditUser)}
        {button('New token', ReplaceToken)}
        {!user.revoked && button('Revoke', Revoke)}
      </div>
    </li>
  );
}

function AddUser(): VNode {
  const submit = async (value: Values): Promise<void> => {
    const fields = { name: value('name'), role: value('role'), email: value('email'), agent: Boolean(value('agent')) };
    openDialog(<NewToken {...(await change(undefined, 'user_create', fields))} />);
  };
  return (
    <Dialog title="Add a user">
      <Form action="Add" submit={submit}>
        <Field name="name" label="Name" required />
        <RoleAndEmail />
        <Checkbox name="agent" label="The token is an agent's, and makes no person's decision" />
      </Form>
    </Dialog>
  );
}

function EditUser(user: User): VNode {
  const submit = (value: Values): Promise<unknown> =>
    change(undefined, 'user_update', { name: user.name, role: value('role'), email: value('email') }, 'Saved.');
  return (
    <FormDialog title={`Edit ${user.name}`} action="Save" submit={submit}>
      <RoleAndEmail {...user} />
    </FormDialog>
  );
}

function RoleAndEmail({ role = 'member', email }: Partial<User>): VNode {
  const hint = 'A reader looks. A member also changes the backlog. An admin also starts runs, lands and manages users.';
  return (
    <>
      <Field name="role" label="Role" options={['reader', 'member', 'admin']} initial={role} hint={hint} />
      <Field name="email" label="Email" type="email" initial={email ?? ''} hint="For the commits of their tasks." />
    </>
  );
}

function ReplaceToken({ name }: User): VNode {
  const { me } = useSite();
  const submit = async (): Promise<void> => {
    const user = await change(undefined, 'user_rotate_token', { name });
    openDialog(<NewToken {...user} />);
    if (name === me.name) signIn(user.token);
  };
  return (
    <Dialog title={`A new token for ${name}`}>
      <Form action="Replace the token" danger submit={submit}>
        <p>Any earlier token stops working at once.</p>
      </Form>
    </Dialog>
  );
}

function Revoke({ name }: User): VNode {
  const submit = (): Promise<unknown> => change(undefined, 'user_revoke', { name }, `Revoked ${name}.`);
  return (
    <FormDialog title={`Revoke ${name}`} action="Revoke access" danger submit={submit}>
      <p>The token stops working at once. The name and its history stay.</p>
    </FormDialog>
  );
}

function NewToken({ name, token }: { name: string; token: string }): VNode {
  return (
    <Dialog title={`The token of ${name}`}>
      <p>Copy it now. It is not stored, and cannot be shown again.</p>
      <input class="mono" aria-label="Token" readOnly value={token} onFocus={(event) => event.currentTarget.select()} />
    </Dialog>
  );
}
