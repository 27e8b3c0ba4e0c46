import type { Agent } from '../../agents/agent.ts';
import { callingAgent } from '../../agents/caller.ts';
import { findAgent } from '../../agents/registry.ts';
import { TaskgateError } from '../../core/errors.ts';
import { type AssuranceChoice, assuranceFromFile, assuranceFromSettings } from '../../review/assurance.ts';
import type { Binding } from '../../review/binding.ts';
import { type Author, pairReviewer } from '../../review/pairing.ts';
import type { Settings } from '../../workspace/settings.ts';

/** All that bears on who writes and who reviews. */
export type Casting = {
  settings: Settings;
  env: NodeJS.ProcessEnv;
  flags: { runner?: string | undefined; reviewer_runner?: string | undefined; assurance_config?: string | undefined };
  contractReviewer: string | undefined;
  /** The bindings of the unfinished work, and the settings that it was last launched with. */
  bindings: Binding[];
  earlierSettings: Settings | undefined;
};

/** The author, and the rule that chose it. */
export function chooseAuthor(casting: Casting, assurance: AssuranceChoice): { agent: Agent; rule: string } {
  const { settings, env, flags } = casting;
  const earlier = standingBinding(casting, 'author')?.pair;
  const named = [
    [flags.runner, 'explicit_flag'],
    [assurance.author, 'assurance_config'],
    [!earlier?.outside_author && earlier?.author_runner, 'earlier_launch'],
    [env.TASK_AGENT_CHILD_RUNNER, 'env_override'],
    [settings.author, 'settings'],
  ].find(([name]) => name) as [string, string] | undefined;
  const chosen = named ? { agent: findAgent(named[0], settings.agents), rule: named[1] } : defaultAuthor(casting);
  if (assurance.author && findAgent(assurance.author, settings.agents).name !== chosen.agent.name) {
    throw new TaskgateError(
      'reviewer_unavailable',
      `The assurance config is for the author ${assurance.author}. Drop --runner.`,
    );
  }
  const missing = chosen.agent.missing();
  if (missing)
    throw new TaskgateError('agent_unavailable', `The author ${chosen.agent.name} is not available. ${missing}`);
  return chosen;
}

export function chooseAssurance(casting: Casting): AssuranceChoice {
  if (casting.flags.assurance_config) return assuranceFromFile(casting.flags.assurance_config);
  const earlier = standingBinding(casting, 'assurance');
  if (!earlier) return assuranceFromSettings(casting.settings);
  const scenarios = earlier.pair.live_scenarios ?? [];
  return { strategy: earlier.assurance_strategy, source: 'bound_author_admission', scenarios };
}

export function chooseReviewer(casting: Casting, author: Author, assurance: AssuranceChoice): Binding {
  const { settings, flags, bindings } = casting;
  const find = (name: string): Agent => findAgent(name, settings.agents);
  const declared = flags.reviewer_runner ?? casting.contractReviewer;
  if (declared && assurance.reviewer && find(declared).name !== find(assurance.reviewer).name) {
    throw new TaskgateError(
      'reviewer_unavailable',
      `The assurance config names ${assurance.reviewer} as reviewer, not ${declared}.`,
    );
  }
  const earlier = standingBinding(casting, 'reviewer');
  const stays = earlier?.pair.author_runner === author.name && earlier.assurance_strategy === assurance.strategy;
  const usual =
    assurance.strategy === 'live_acceptance_only'
      ? undefined
      : (stays && earlier.pair.reviewer_runner) || settings.reviewer;
  const name = declared ?? assurance.reviewer ?? usual;
  return pairReviewer({
    author,
    assurance,
    earlierFamilies: bindings.map(({ pair }) => pair.author_family),
    declared: name ? find(name) : undefined,
    candidates: ['codex', 'claude', ...Object.keys(settings.agents)].map(find),
  });
}

/** Unfinished work keeps its cast, until the user changes that very setting. */
function standingBinding(
  { bindings, settings, earlierSettings }: Casting,
  key: 'author' | 'reviewer' | 'assurance',
): Binding | undefined {
  return !earlierSettings || earlierSettings[key] === settings[key] ? bindings.at(-1) : undefined;
}

function defaultAuthor({ settings, env, flags }: Casting): { agent: Agent; rule: string } {
  const caller = callingAgent(env);
  const find = (name: string): Agent => findAgent(name, settings.agents);
  if (caller.name) return { agent: find(caller.name), rule: caller.rule };
  const reviewer = flags.reviewer_runner ?? settings.reviewer;
  const installed = ['codex', 'claude'].map(find).filter((agent) => !agent.missing());
  return { agent: installed.find(({ name }) => name !== reviewer) ?? installed[0] ?? find('codex'), rule: caller.rule };
}
