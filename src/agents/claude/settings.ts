import { join } from 'node:path';
import * as z from 'zod/mini';
import { type Confinement, ruleAbove, rulesOf } from '../../sandbox/confinement.ts';
import { places } from '../../sandbox/home.ts';
import { readJson, readText } from '../../store/read.ts';

/** Login, provider, model and manner. Hooks, plugins, grants and sandbox settings are left out: they widen access. */
const KEPT = [
  ...['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'gcpAuthRefresh', 'otelHeadersHelper'],
  ...['forceLoginMethod', 'forceLoginOrgUUID', 'model', 'fallbackModel', 'modelOverrides', 'availableModels'],
  ...['effortLevel', 'alwaysThinkingEnabled', 'language', 'attribution', 'includeCoAuthoredBy', 'cleanupPeriodDays'],
];

const UserSettings = z.looseObject({
  env: z.optional(z.record(z.string(), z.coerce.string())),
  permissions: z.optional(z.object({ deny: z.optional(z.array(z.string())) })),
});

/** `env` often holds keys, so it travels in the environment and never on a command line. */
export function userSettings(env: NodeJS.ProcessEnv): { kept: object; env: NodeJS.ProcessEnv; deny: string[] } {
  const path = join(places(env).named('CLAUDE_CONFIG_DIR', '.claude'), 'settings.json');
  const settings = (readText(path)?.trim() ? readJson(path, UserSettings) : undefined) ?? {};
  return {
    kept: Object.fromEntries(Object.entries(settings).filter(([key]) => KEPT.includes(key))),
    env: settings.env ?? {},
    deny: settings.permissions?.deny ?? [],
  };
}

/** What no rule allows is refused, and a denial beats any grant, so only paths inside a grant are denied. */
export function editRules(confinement: Confinement): { allow: string[]; deny: string[] } {
  const rules = rulesOf(confinement);
  const edits = (writable: boolean): string[] =>
    rules
      .filter((rule) => rule.writable === writable && (ruleAbove(rules, rule.path)?.writable ?? false) !== writable)
      .map(({ path }) => path.replace(/[\\*?[\]()]/g, '\\$&'))
      .flatMap((pattern) => [`Edit(/${pattern})`, `Edit(/${pattern}/**)`]);
  return { allow: edits(true), deny: edits(false) };
}
