import { mkdirSync, writeFileSync } from 'node:fs';
import { ownerCommand } from '../../dev-pipeline/command.ts';
import type { Pipeline } from '../../dev-pipeline/options.ts';
import type { Work } from '../decide/observe.ts';
import { authorPrompt, thingsToMend } from '../prompts/author.ts';
import type { Launch } from '../records/launch.ts';
import type { RunFiles } from '../records/paths.ts';
import { openNotebook } from '../steps/notebook.ts';
import { childEnvironment, type Prepared } from '../steps/prepare.ts';

/** An author that dev-pipeline starts. That CLI keeps its state in the task and sandboxes the agent itself. */
export function preparePipeline(pipeline: Pipeline, work: Work, launch: Launch, files: RunFiles): Prepared {
  const { task, runs, rounds } = work;
  const { plan, attempt } = launch;
  const { author_runner: runtime, author_family: family } = plan.binding.pair;
  const hasBegun = runs.some(
    (run) => run.pipeline && run.attempt === attempt && (run.outcome.kind !== 'interrupted' || run.outcome.began),
  );
  const operation = hasBegun ? 'resume' : (plan.operation ?? 'start');
  const notebook = openNotebook(task, 'author');
  const repository = plan.repositories[0]?.worktree ?? '';
  const instruction = authorPrompt(work, launch, { notebook, resumed: false });
  mkdirSync(files.dir, { recursive: true });
  writeFileSync(files.stdin, `${instruction}\n`);
  const call = { operation, instruction, repository, runtime, sandbox: plan.sandbox_mode, model: plan.models.author };
  const env = { ...childEnvironment(), TASKGATE_ROLE: 'author', TASKGATE_NOTEBOOK: notebook };
  return {
    ...{ pipeline, notebook, confined: false, mending: thingsToMend(work, launch) !== '' },
    invocation: { argv: ownerCommand(task, pipeline, call), cwd: repository, env },
    title: `Round ${rounds.length + 1}: author ${runtime}, through dev-pipeline (${operation})`,
    agent: { name: runtime, kind: 'command', family },
  };
}
