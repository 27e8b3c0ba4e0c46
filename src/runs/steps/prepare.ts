import { mkdirSync, writeFileSync } from 'node:fs';
import type * as z from 'zod/mini';
import type { Agent, Invocation, Role, Session } from '../../agents/agent.ts';
import { withoutAgentMarkers } from '../../agents/caller.ts';
import { leaveNotes } from '../../agents/launch.ts';
import { findAgent } from '../../agents/registry.ts';
import { withoutRepositoryVariables } from '../../git/git.ts';
import { ProductVerdict } from '../../review/product.ts';
import { constraintCriteria } from '../../review/scrutiny.ts';
import { answerSchemaOf, Verdict } from '../../review/verdict.ts';
import { confine } from '../../sandbox/confine.ts';
import { spentIn } from '../decide/facts.ts';
import type { Work } from '../decide/observe.ts';
import { authorPrompt, thingsToMend } from '../prompts/author.ts';
import { reviewerPrompt } from '../prompts/reviewer.ts';
import type { Started } from '../records/journal.ts';
import type { Launch, Plan } from '../records/launch.ts';
import type { RunFiles } from '../records/paths.ts';
import { openNotebook } from './notebook.ts';
import { confinementFor } from './protection.ts';

/** A run that is ready to be spawned. */
export type Prepared = { invocation: Invocation } & Pick<
  Started,
  | 'title'
  | 'confined'
  | 'command'
  | 'setup'
  | 'agent'
  | 'notebook'
  | 'resumes'
  | 'mending'
  | 'criteria'
  | 'scrutiny'
  | 'pipeline'
>;

/** Something to ask a read-only agent. `of` is the side of the binding that answers it. */
export type Question = {
  role: 'auditor' | 'planner';
  of: 'author' | 'reviewer';
  prompt: string;
  answer: z.ZodMiniType;
};

/** `arguments` are an application's, which then owns the session. */
export type AgentStep = { kind: 'author' | 'review'; arguments?: string[] } | ({ kind: 'question' } & Question);

export async function prepareAgent(step: AgentStep, work: Work, launch: Launch, files: RunFiles): Promise<Prepared> {
  const { plan } = launch;
  const { kind } = step;
  const side = kind === 'question' ? step.of : kind === 'author' ? 'author' : 'reviewer';
  const role = kind === 'question' ? step.role : side;
  const agent = agentFor(side, plan);
  const added = (kind === 'author' && step.arguments) || [];
  const scrutiny = kind === 'review' ? plan.scrutiny : undefined;
  const resumes = kind === 'question' || added.length > 0 ? undefined : sessionToResume(kind, agent, work);
  const notebook = openNotebook(work.task, role);
  const confined = isConfined(agent, role, plan);
  const round = work.rounds.length + 1;
  const { cost_usd } = plan.settings.limits;

  const setting = { notebook, runDir: files.dir, resumed: !!resumes };
  mkdirSync(files.dir, { recursive: true });
  const prompt =
    kind === 'question' ? step.prompt : (kind === 'author' ? authorPrompt : reviewerPrompt)(work, launch, setting);
  writeFileSync(files.stdin, `${prompt}\n`);
  const invocation = agent.invocation({
    role,
    repositories: plan.repositories,
    notebook,
    runDir: files.dir,
    confinement: confined
      ? await confinementFor(work.task.root, plan, kind === 'author' ? 'writer' : 'reader', notebook)
      : undefined,
    model: plan.models[side],
    session: resumes,
    answerSchema:
      kind === 'author' || agent.kind === 'command'
        ? undefined
        : answerSchemaOf(kind === 'question' ? step.answer : scrutiny?.packet ? ProductVerdict : Verdict),
    maxCostUsd: cost_usd && cost_usd - (spentIn(work.runs, launch).cost_usd ?? 0),
    env: {
      ...childEnvironment(),
      TASKGATE_ROLE: role,
      TASKGATE_TASK: String(work.task.id),
      TASKGATE_ROUND: String(round),
      TASKGATE_NOTEBOOK: notebook,
    },
  });
  // A last `-` names the prompt, and options go before it.
  invocation.argv = invocation.argv.toSpliced(invocation.argv.at(-1) === '-' ? -1 : Infinity, 0, ...added);
  return {
    ...{ invocation, confined, notebook, resumes, scrutiny },
    title: `${kind === 'question' ? 'Asking the' : `Round ${round}:`} ${role} ${agent.name}${resumes ? ', resuming its session' : ''}`,
    agent: { name: agent.name, kind: agent.kind, family: agent.family },
    mending: kind === 'author' ? thingsToMend(work, launch) !== '' : undefined,
    criteria:
      kind === 'review'
        ? [...work.contract.criteria, ...constraintCriteria(scrutiny, work.contract)].map(({ id }) => id)
        : undefined,
  };
}

export async function prepareCheck(
  { command, setup }: { command: string; setup?: boolean },
  { task }: Work,
  { plan }: Launch,
  files: RunFiles,
): Promise<Prepared> {
  mkdirSync(files.dir, { recursive: true });
  writeFileSync(files.stdin, '');
  const start = { cwd: plan.repositories[0]?.worktree ?? task.dir, env: childEnvironment() };
  const argv = ['/bin/sh', '-c', command];
  const confined = plan.settings.sandbox === 'required';
  if (confined) leaveNotes(files.dir, plan.repositories);
  const invocation = {
    ...start,
    argv: confined ? confine(argv, await confinementFor(task.root, plan, 'writer'), start) : argv,
  };
  return { invocation, confined, command, setup, title: `${setup ? 'Setup' : 'Check'}: ${command}` };
}

export function agentFor(role: 'author' | 'reviewer', { binding, settings }: Plan): Agent {
  return findAgent(
    (role === 'author' ? binding.pair.author_runner : binding.pair.reviewer_runner) ?? '',
    settings.agents,
  );
}

/** `sandbox: none` frees only what Taskgate itself confines. Only an author can be given full access. */
export function isConfined(agent: Agent, role: Role, plan: Pick<Plan, 'sandbox_mode' | 'settings'>): boolean {
  if (role === 'author' && plan.sandbox_mode === 'danger-full-access') return false;
  return plan.settings.sandbox === 'required' || agent.kind === 'codex' || agent.kind === 'claude';
}

/** An author keeps one session throughout. A reviewer starts each round afresh, and resumes only an unfinished review. */
function sessionToResume(kind: 'author' | 'review', agent: Agent, { runs, progressKey }: Work): Session | undefined {
  for (const run of runs.toReversed().filter((run) => run.kind === kind)) {
    const { outcome } = run;
    if (run.agent?.name !== agent.name || (outcome.kind === 'agent_failed' && outcome.failure.kind === 'session_lost'))
      break;
    const isOver = outcome.kind === 'reviewed' || (outcome.kind === 'halted' && outcome.detail === 'review_limit');
    if (kind === 'review' && (isOver || run.progress_key !== progressKey)) break;
    if (run.session) return run.session;
  }
  return undefined;
}

/** A child must not take itself for part of the caller's session, nor reach the caller's workspace or server. */
export function childEnvironment(): NodeJS.ProcessEnv {
  const { TASK_AGENT_ROOT, TASKS_INDEX_ROOT, TASKGATE_TOKEN, TASKGATE_URL, ...env } = process.env;
  return withoutAgentMarkers(withoutRepositoryVariables(env));
}
