import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type ApiError, projectTokens } from '../data/api.ts';
import { closeDialog, Dialog, openDialog } from './dialog.tsx';
import { Problem } from './parts.tsx';
import { toast } from './toasts.tsx';
import { sentence } from './words.ts';

/** A field's text by its name, trimmed. A ticked box is `on`. */
export type Values = (name: string) => string;

type FormProps = {
  action: string;
  danger?: boolean;
  /** Ask for the project's token from the start, and not only after a refusal. */
  locked?: boolean;
  /** A failure is shown in the form, which keeps what was typed. */
  submit(value: Values, form: HTMLFormElement): Promise<unknown>;
  children?: ComponentChildren;
};

export function Form({ action, danger, locked, submit, children }: FormProps): VNode {
  const [{ busy, error }, setState] = useState<{ busy?: boolean; error?: ApiError }>({});
  const send = (form: HTMLFormElement): void => {
    if (busy) return;
    const data = new FormData(form);
    const value: Values = (name) => `${data.get(name) ?? ''}`.trim();
    if (value('project_token')) projectTokens.add(value('project_token'));
    setState({ busy: true });
    submit(value, form).then(
      () => setState({}),
      (error) => setState({ error }),
    );
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        send(event.currentTarget);
      }}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.requestSubmit();
      }}
    >
      {children}
      {error && <Problem text={error.message} />}
      {(locked || error?.code === 'invalid_token') && (
        <Field label="Project token" name="project_token" type="password" />
      )}
      <footer>
        <button type="submit" class={danger ? 'danger' : 'primary'} aria-busy={busy}>
          {action}
        </button>
      </footer>
    </form>
  );
}

export function FormDialog({ title, submit, ...form }: FormProps & { title: string }): VNode {
  return (
    <Dialog title={title}>
      <Form
        {...form}
        submit={(value, element) => submit(value, element).then(() => element.isConnected && closeDialog())}
      />
    </Dialog>
  );
}

/** A button that acts at once. */
export function ActionButton(props: { act(): Promise<unknown>; label: string; primary?: boolean }): VNode {
  const [busy, setBusy] = useState(false);
  const act = async (): Promise<void> => {
    if (busy) return;
    setBusy(true);
    await props.act().catch(({ code, message }: ApiError) => {
      if (code !== 'invalid_token') return toast(message, 'bad');
      openDialog(<FormDialog title="This project is locked" action={props.label} submit={props.act} locked />);
    });
    setBusy(false);
  };
  return (
    <button type="button" class={props.primary ? 'primary' : ''} aria-busy={busy} onClick={act}>
      {props.label}
    </button>
  );
}

type FieldProps = Pick<InputHTMLAttributes, 'required' | 'placeholder' | 'min' | 'max' | 'autocomplete'> & {
  label: string;
  name: string;
  type?: 'text' | 'number' | 'password' | 'email' | 'date';
  hint?: string;
  initial?: string;
  rows?: number;
  options?: readonly string[];
};

export function Field({ label, hint, initial, rows, options, type = 'text', ...rest }: FieldProps): VNode {
  const common = { autocomplete: 'off', ...rest, id: `field-${rest.name}` };
  return (
    <div class="field">
      <label for={common.id}>{label}</label>
      {options ? (
        <select name={rest.name} id={common.id}>
          {options.map((option) => (
            <option key={option} value={option} selected={option === initial}>
              {sentence(option)}
            </option>
          ))}
        </select>
      ) : rows ? (
        <textarea {...common} rows={rows} defaultValue={initial} />
      ) : (
        <input {...common} type={type as 'text'} defaultValue={initial} />
      )}
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Checkbox({ name, label }: { name: string; label: string }): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" name={name} />
      {label}
    </label>
  );
}
