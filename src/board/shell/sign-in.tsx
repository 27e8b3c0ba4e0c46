import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { projectTokens } from '../data/api.ts';
import { signIn } from '../data/session.ts';
import { closeDialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Problem } from '../ui/parts.tsx';

export function SignIn({ refused }: { refused: boolean }): VNode {
  // Nothing of the last user's may greet the next.
  useLayoutEffect(() => {
    closeDialog();
    projectTokens.clear();
  }, []);
  return (
    <main class="sign-in">
      <img src="/board/icon.svg" alt="" width="36" height="36" />
      <h1>Sign in to Taskgate</h1>
      <p>
        Open the link that <code>taskgate serve</code> printed, or paste your token.
      </p>
      {refused && (
        <Problem text="That token is not valid. A link lasts until its server stops; an admin can replace a user's token." />
      )}
      <Form action="Sign in" submit={async (value) => signIn(value('token'))}>
        <Field name="token" label="Token" type="password" autocomplete="current-password" required />
      </Form>
    </main>
  );
}
