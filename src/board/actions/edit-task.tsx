import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type ApiError, call, type OutputOf } from '../data/api.ts';
import { closeDialog, Dialog } from '../ui/dialog.tsx';
import { Form, type Values } from '../ui/form.tsx';
import { change } from './change.ts';
import { asInput, editsIn, FIELD_NAMES, LABELS, TaskFields, type Texts, textsOf } from './task-fields.tsx';

type Task = OutputOf<'task_get'>;

/** Sends only what was edited, and only onto the revision that the user has seen. */
export function EditTask({ workspace, task }: { workspace: string; task: Task }): VNode {
  const [{ seen, mine }, setState] = useState<{ seen: Task; mine?: Partial<Texts> }>({ seen: task });
  const before = textsOf(task);
  const theirs = textsOf(seen);
  const changed = FIELD_NAMES.filter((name) => theirs[name] !== before[name]);
  const clashes = changed.some((name) => mine?.[name] !== undefined && mine[name] !== theirs[name]);

  const submit = async (value: Values, form: HTMLFormElement): Promise<void> => {
    const edits = editsIn(form, value, theirs);
    try {
      if (Object.keys(edits).length > 0)
        await change(workspace, 'task_update', { ...asInput(edits), task: task.id, revision: seen.revision }, 'Saved.');
      if (form.isConnected) closeDialog();
    } catch (error) {
      if ((error as ApiError).code !== 'revision_mismatch') throw error;
      setState({ seen: await call(workspace, 'task_get', { task: task.id }), mine: edits });
    }
  };

  return (
    <Dialog title={`Edit task ${task.id}`}>
      {mine && (
        <div class="callout blocked conflict" role="alert">
          <strong>This task changed while you were editing, so nothing was saved.</strong>
          {changed.length === 0 && <p>The change is to none of these fields. Save again to add yours.</p>}
          {changed.map((name) => (
            <p key={name}>
              {LABELS[name]} is now <q>{theirs[name] || 'empty'}</q>
              {mine[name] !== undefined && 'The form still has yours.'}
            </p>
          ))}
        </div>
      )}
      <Form key={seen.revision} action={clashes ? 'Replace theirs with mine' : 'Save'} danger={clashes} submit={submit}>
        <TaskFields initial={{ ...theirs, ...mine }} />
      </Form>
    </Dialog>
  );
}
