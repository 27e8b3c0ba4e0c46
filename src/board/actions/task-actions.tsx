import type { VNode } from 'preact';
import { useMay } from '../data/access.ts';
import type { Card } from '../data/api.ts';
import { openDialog } from '../ui/dialog.tsx';
import { ActionButton, Checkbox, Field, FormDialog } from '../ui/form.tsx';
import { toast } from '../ui/toasts.tsx';
import { change } from './change.ts';

type Props = { workspace: string; card: Card };

/** What can be done to a task as it stands, by this user. `brief` leaves only the steps that move it on. */
export function TaskActions({ workspace, card, brief }: Props & { brief?: boolean }): VNode {
  const may = useMay(workspace);
  const { id: task, status, status_detail: detail, work } = card;
  const isOpen = card.column !== 'done';
  const isLive = work?.state === 'running' || work?.state === 'unwatched';
  const awaitsLanding = status === 'blocked' && detail === 'awaiting_landing' && work !== null;
  const isProposed = status === 'blocked' && detail === 'proposed';
  const isStartable = isOpen && !isLive && !awaitsLanding && !isProposed && card.column !== 'waiting';
  const isOverrulable = status === 'blocked' && work && !isLive && !awaitsLanding;
  const isHeldByHand = card.need?.reason === 'blocked';

  const plan = (label: string, done: string): VNode => (
    <ActionButton
      label={label}
      primary={isProposed && !brief}
      act={() => change(workspace, 'task_set_status', { task, status: 'planned', from_state: status }, done)}
    />
  );
  const asking = (label: string, Question: (props: Props) => VNode, primary = false): VNode => (
    <button
      type="button"
      class={primary && !brief ? 'primary' : ''}
      onClick={() => openDialog(<Question workspace={workspace} card={card} />)}
    >
      {label}
    </button>
  );

  return (
    <>
      {isOpen &&
        (!brief || isProposed) &&
        may('task_set_status') &&
        asking(isProposed ? 'Decline' : 'Cancel task', Cancel)}
      {isProposed && may('task_set_status') && plan('Accept follow-up', `Task ${task} is planned.`)}
      {isHeldByHand && may('task_set_status') && plan('Unblock', `Task ${task} is planned.`)}
      {!isOpen && !brief && may('task_set_status') && asking('Reopen', Reopen)}
      {isLive && may('run_stop') && (
        <ActionButton label="Stop" act={() => change(workspace, 'run_stop', { task }, `Stopped task ${task}.`)} />
      )}
      {isOverrulable && !brief && may('task_accept') && asking('Accept anyway', Accept)}
      {awaitsLanding && may('task_reject') && asking('Reject', Reject)}
      {awaitsLanding && may('task_land') && (
        <ActionButton
          label="Land"
          primary={!brief}
          act={() => change(workspace, 'task_land', { task }, `Landing task ${task}.`)}
        />
      )}
      {isStartable &&
        (!brief || (work && !isHeldByHand)) &&
        may('run_start') &&
        asking(work ? 'Continue' : 'Run', Run, true)}
    </>
  );
}

function Run({ workspace, card: { id: task, work } }: Props): VNode {
  return (
    <FormDialog
      title={`${work ? 'Continue' : 'Run'} task ${task}`}
      action="Start the run"
      submit={(value) => change(workspace, 'run_start', { task, ...(value('isolate') && { isolate: true }) })}
    >
      <p>An author writes, the checks run and a reviewer judges, until the task completes or needs you.</p>
      {!work && <Checkbox name="isolate" label="Work in a private checkout, and land the result" />}
    </FormDialog>
  );
}

function Accept({ workspace, card: { id: task } }: Props): VNode {
  const accept = async (reason: string): Promise<void> => {
    const { status, message } = await change(workspace, 'task_accept', { task, reason });
    // Work in a private checkout must still land, and that can fail.
    toast(message, status === 'completed' ? 'done' : 'notice');
  };
  return (
    <FormDialog
      title={`Accept task ${task} anyway`}
      action="Overrule the gates"
      danger
      submit={(value) => accept(value('reason'))}
    >
      <p>It completes as it stands, whatever the checks and the reviewer say. Its receipt shows your override.</p>
      <Field name="reason" label="Reason" required />
    </FormDialog>
  );
}

function Reject({ workspace, card: { id: task } }: Props): VNode {
  return (
    <FormDialog
      title={`Reject task ${task}`}
      action="Send it back"
      submit={(value) => change(workspace, 'task_reject', { task, reason: value('reason') }, 'Sent back.')}
    >
      <Field name="reason" label="What is wrong" hint="The author is told this." rows={4} required />
    </FormDialog>
  );
}

function Reopen({ workspace, card: { id: task, status } }: Props): VNode {
  const input = { task, status: 'planned', from_state: status };
  return (
    <FormDialog
      title={`Reopen task ${task}`}
      action="Reopen it"
      submit={() => change(workspace, 'task_set_status', input, `Task ${task} is planned again.`)}
    >
      <p>It becomes planned, so a drain may give it to an author again.</p>
    </FormDialog>
  );
}

function Cancel({ workspace, card: { id: task, status, work } }: Props): VNode {
  // The task may complete while this is open.
  const input = { task, status: 'cancelled', from_state: status };
  const cancel = (reason: string): Promise<unknown> =>
    change(workspace, 'task_set_status', { ...input, reason: reason || undefined }, 'Cancelled.');
  return (
    <FormDialog
      title={`Cancel task ${task}`}
      action="Cancel the task"
      danger
      submit={(value) => cancel(value('reason'))}
    >
      <p>
        Nothing is deleted, and it can be reopened. {work && 'Any run is stopped, and its changes stay where they are.'}
      </p>
      <Field name="reason" label="Reason" />
    </FormDialog>
  );
}
