import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Field, FormDialog, type Values } from '../ui/form.tsx';
import { toast } from '../ui/toasts.tsx';
import { itemsOf } from '../ui/words.ts';
import { change } from './change.ts';
import { asInput, editsIn, TaskFields } from './task-fields.tsx';

const BLANK = { priority: 'medium', checks: '' };

export function CreateTask({ workspace }: { workspace: string }): VNode {
  // Sending the form again after a lost answer then adds no second task.
  const [idempotency_key] = useState(() => `board:${crypto.getRandomValues(new Uint32Array(4)).join('-')}`);
  const submit = async (value: Values, form: HTMLFormElement): Promise<void> => {
    const fields = { ...asInput(editsIn(form, value, BLANK)), title: value('title') };
    const after = itemsOf(value('after'), /[\s,]+/);
    const { id } = await change(workspace, 'task_create', { ...fields, after, idempotency_key });
    toast(`Added task ${id}.`);
  };
  return (
    <FormDialog title="New task" action="Add task" submit={submit}>
      <TaskFields initial={BLANK} />
      <Field name="after" label="Waits on" placeholder="Task numbers, such as 3, 4" />
    </FormDialog>
  );
}
