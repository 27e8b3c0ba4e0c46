import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { readJson } from '../store/read.ts';
import { Assurance, type Settings } from '../workspace/settings.ts';

/** How the work is to be judged, and who said so. */
export type AssuranceChoice = {
  strategy: Assurance;
  source: 'default_cross_provider' | 'settings' | 'installation_config' | 'bound_author_admission';
  scenarios: string[];
  author?: string | undefined;
  reviewer?: string | undefined;
};

const AssuranceConfig = z.looseObject({
  strategy: Assurance,
  owner_provider: z.nullish(z.string()),
  review_provider: z.nullish(z.string()),
  live_scenarios: z.prefault(z.array(z.string()), []),
});

export function assuranceFromFile(path: string): AssuranceChoice {
  const config = readJson(path, AssuranceConfig);
  if (!config) throw new TaskgateError('validation_error', `--assurance-config names ${path}, which does not exist.`);
  return {
    strategy: config.strategy,
    source: 'installation_config',
    scenarios: config.live_scenarios,
    author: config.owner_provider ?? undefined,
    reviewer: config.review_provider ?? undefined,
  };
}

export function assuranceFromSettings({ assurance, live_scenarios }: Settings): AssuranceChoice {
  const source = assurance ? 'settings' : 'default_cross_provider';
  return { strategy: assurance ?? 'cross_provider', source, scenarios: live_scenarios };
}
