/**
 * What a process may write. Everything else is readable and not writable, but for a temporary folder. Paths are real,
 * absolute and exist. Where one lies inside another, the deeper one decides. No listed path can be renamed or removed.
 */
export type Confinement = { writable: string[]; readOnly: string[] };

export type Rule = { path: string; writable: boolean };

/** Outermost first, so that a later rule overrides an earlier one. A path in both lists is read-only. */
export function rulesOf({ writable, readOnly }: Confinement): Rule[] {
  const denied = new Set(readOnly);
  return [...new Set([...writable, ...readOnly])]
    .map((path) => ({ path, writable: !denied.has(path) }))
    .sort((a, b) => a.path.length - b.path.length);
}

/** The deepest rule strictly above a path. */
export function ruleAbove(rules: Rule[], path: string): Rule | undefined {
  return rules.findLast((rule) => rule.path !== path && path.startsWith(rule.path === '/' ? '/' : `${rule.path}/`));
}
