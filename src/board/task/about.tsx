import type { VNode } from 'preact';
import { change } from '../actions/change.ts';
import { useMay } from '../data/access.ts';
import { Field, Form, type Values } from '../ui/form.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Ago } from '../ui/time.tsx';
import type { TaskView } from './page.tsx';
import { Receipt } from './receipt.tsx';

const MAX_NOTES = 200;

export function About({ workspace, task, receipt }: TaskView): VNode {
  const body = task.body.replace(/^\s*# (.*)/, (heading, text) => (text.trim() === task.title ? '' : heading)).trim();
  const addNote = async (value: Values, form: HTMLFormElement): Promise<void> => {
    await change(workspace, 'task_add_note', { task: task.id, text: value('note') });
    form.reset();
  };
  const mayNote = useMay(workspace)('task_add_note');
  return (
    <>
      {body ? <Markdown text={body} /> : <p class="muted">It has a title and nothing more.</p>}
      {receipt && <Receipt receipt={receipt} />}
      <section class="notes" aria-label="Notes">
        <h2>Notes</h2>
        {task.notes.length > MAX_NOTES && (
          <p class="muted">
            These are the last {MAX_NOTES}. <code>taskgate show {task.id}</code> has them all.
          </p>
        )}
        {task.notes.slice(-MAX_NOTES).map(({ at, actor, text }, index) => (
          <div class="note" key={index}>
            <p class="muted">
              <strong>{actor}</strong> <Ago at={at} />
            </p>
            <Markdown text={text} />
          </div>
        ))}
        {mayNote ? (
          <Form action="Add note" submit={addNote}>
            <Field name="note" label="New note" rows={2} placeholder="Leave a note, in Markdown" required />
          </Form>
        ) : (
          task.notes.length === 0 && <p class="muted">None.</p>
        )}
      </section>
    </>
  );
}
