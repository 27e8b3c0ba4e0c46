import type { VNode } from 'preact';
import { useMay } from '../data/access.ts';
import type { InputOf, OutputOf } from '../data/api.ts';
import { Field, type Values } from '../ui/form.tsx';
import { itemsOf, PRIORITIES } from '../ui/words.ts';

export const LABELS = {
  title: 'Title',
  summary: 'Summary',
  criteria: 'Acceptance criteria',
  checks: 'Checks',
  priority: 'Priority',
  labels: 'Labels',
  assignee: 'Assignee',
};
export type FieldName = keyof typeof LABELS;
export type Texts = Record<FieldName, string>;

export const FIELD_NAMES = Object.keys(LABELS) as FieldName[];

const SEPARATORS: Partial<Record<FieldName, RegExp>> = { criteria: /\n/, checks: /\n/, labels: /,/ };

export function TaskFields({ initial }: { initial: Partial<Texts> }): VNode {
  const field = (name: FieldName): { name: string; label: string; initial: string | undefined } => ({
    name,
    label: LABELS[name],
    initial: initial[name],
  });
  // A check that spans lines would come back from this form as several.
  const showsChecks = useMay()('run_start') && initial.checks !== undefined;
  return (
    <>
      <Field {...field('title')} required />
      <Field {...field('summary')} rows={4} placeholder="What is wanted, in Markdown" />
      <Field {...field('criteria')} rows={3} placeholder="One a line. The reviewer judges each." />
      {showsChecks && <Field {...field('checks')} rows={1} placeholder="One command a line, such as npm test" />}
      <div class="field-row">
        <Field {...field('priority')} options={PRIORITIES} />
        <Field {...field('labels')} placeholder="api, billing" />
        <Field {...field('assignee')} />
      </div>
    </>
  );
}

export function textsOf(task: OutputOf<'task_get'>): Partial<Texts> {
  const { title, summary, criteria, checks, priority, labels = [], assignee } = task;
  return {
    title,
    summary: summary.trim(),
    criteria: criteria.join('\n'),
    priority,
    labels: labels.join(', '),
    assignee: assignee ?? '',
    ...(checks.every((check) => !check.includes('\n')) && { checks: checks.join('\n') }),
  };
}

/** The fields in the form that differ from how they began. */
export function editsIn(form: HTMLFormElement, value: Values, initial: Partial<Texts>): Partial<Texts> {
  const edited = FIELD_NAMES.filter((name) => form.elements.namedItem(name) && value(name) !== (initial[name] ?? ''));
  return Object.fromEntries(edited.map((name) => [name, value(name)]));
}

export function asInput(edits: Partial<Texts>): Pick<InputOf<'task_update'>, FieldName> {
  return Object.fromEntries(
    Object.entries(edits).map(([name, text]) => {
      const separator = SEPARATORS[name as FieldName];
      return [name, separator ? itemsOf(text, separator) : text];
    }),
  );
}
