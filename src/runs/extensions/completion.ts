import { type BoundApplication, boundSource } from '../../applications/bound.ts';
import { callHook } from '../../applications/hooks.ts';
import { recall, remember } from '../../applications/memory.ts';
import type { Gate } from '../../completion/gates.ts';
import { paperworkGates } from '../../completion/paperwork.ts';
import { TaskgateError } from '../../core/errors.ts';
import { digest } from '../../core/ids.ts';
import type { Work } from '../decide/observe.ts';
import { type Launch, workflowOf } from '../records/launch.ts';
import type { Owner } from '../watch/owner.ts';

/** Once every other gate has passed: has the application prepare the completion, and asks for its objections. */
export function askApplication({ task, launch, destination }: Owner, work: Work): Gate[] {
  const { application } = launch.plan;
  if (!application) return [];
  const event_id = completionId(work, launch);
  const request = { task_dir: task.dir, destination, workflow: workflowOf(launch.plan) };
  const evidence_ids = application.evidence_ids.filter((id) => work.contract.evidence.some((item) => item.id === id));
  const problems = problemsOf(() => {
    boundSource(application);
    const isOwed = recall(task).prepared !== event_id || deferredGates(work, application).length > 0;
    if (evidence_ids.length > 0 && isOwed) {
      const delivery = callHook(application, 'prepare_completion', { ...request, event_id, evidence_ids });
      if (!delivery?.delivered) return [`The application could not prepare the completion. ${delivery?.detail ?? ''}`];
      remember(task, { prepared: event_id });
    }
    return deferredGates(work, application).length > 0
      ? []
      : (callHook(application, 'completion_problems', request) ?? []);
  });
  remember(task, { objection: { event_id, problems } });
  return [...problems.map(asGate), ...deferredGates(work, application)];
}

/** The same as far as it can be known without running the application. It writes nothing. */
export function applicationGates(work: Work, launch: Launch | undefined): Gate[] {
  const application = launch?.plan.application;
  if (!application) return [];
  const { objection } = recall(work.task);
  const problems = problemsOf(() => {
    boundSource(application);
    return objection?.event_id === completionId(work, launch) ? objection.problems : [];
  });
  return [...problems.map(asGate), ...deferredGates(work, application)];
}

function deferredGates({ task, contract }: Work, { evidence_ids }: BoundApplication): Gate[] {
  const evidence = contract.evidence.filter(({ id }) => evidence_ids.includes(id));
  return paperworkGates(task, { ...contract, evidence }, undefined).filter(({ gate }) => gate === 'evidence_missing');
}

/** The same for every try at completing the same work, so that a preparation can be made once. */
function completionId({ task, subject }: Work, { after_receipt }: Launch): string {
  return `completion-${digest(JSON.stringify([task.uid ?? task.id, after_receipt, subject])).slice(7, 39)}`;
}

function problemsOf(ask: () => string[]): string[] {
  try {
    return ask();
  } catch (error) {
    if (error instanceof TaskgateError) return [error.message];
    throw error;
  }
}

function asGate(reason: string): Gate {
  return { gate: 'application_objects', reason };
}
