import type { VNode } from 'preact';
import { change } from '../actions/change.ts';
import { Checkbox, Field, FormDialog, type Values } from '../ui/form.tsx';
import type { DrainView } from './page.tsx';

export function StartDrain({ workspace }: { workspace: string }): VNode {
  const submit = (value: Values): Promise<unknown> =>
    change(workspace, 'drain_start', {
      concurrency: Number(value('concurrency')),
      ...Object.fromEntries(['max_time', 'max_tokens', 'max_cost_usd'].map((name) => [name, value(name) || undefined])),
      ...(value('manual') && { land: 'manual' }),
      watch: Boolean(value('watch')),
    });
  return (
    <FormDialog title="Start a drain" action="Start" submit={submit}>
      <p>It works every ready task in a private checkout, and lands each on the branch that is checked out.</p>
      <Concurrency initial={2} />
      <div class="field-row">
        <Field name="max_time" label="Agent time budget" placeholder="Such as 6h" />
        <Field name="max_tokens" label="Token budget" placeholder="Such as 5M" />
        <Field name="max_cost_usd" label="Cost budget, $" placeholder="Such as 20" />
      </div>
      <Checkbox name="manual" label="Ask me before landing each task" />
      <Checkbox name="watch" label="Wait for more tasks when none is left" />
    </FormDialog>
  );
}

export function SetConcurrency({ workspace, drain }: DrainView): VNode {
  const submit = (value: Values): Promise<unknown> =>
    change(workspace, 'drain_set', { drain: drain.id, concurrency: Number(value('concurrency')) });
  return (
    <FormDialog title="Change the concurrency" action="Change" submit={submit}>
      <Concurrency initial={drain.concurrency} hint="Lowering it stops no task." />
    </FormDialog>
  );
}

export function Concurrency({ initial, ...rest }: { initial: number; hint?: string; min?: number }): VNode {
  return (
    <Field
      name="concurrency"
      label="Tasks at once"
      type="number"
      min={1}
      max={64}
      initial={`${initial}`}
      required
      {...rest}
    />
  );
}
