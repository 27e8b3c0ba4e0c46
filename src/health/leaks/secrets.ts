/** Where a rule matched. */
export type Match = { rule: string; start: number; end: number };

/**
 * Text without any of these cannot match a rule, so nearly every file is passed without loading one. Each starts at a
 * rare character, which lets the search skip. A test holds a sample for each rule, and fails when an update adds one.
 */
const WORTH_A_LOOK = new RegExp(
  [
    /_(?<=(?:npm|gsk|hf|lin_api|ntn|shp..|gh[pousr]|_pat|glc|glsa|ops|vc[piark]|figd|k_live|tg_[a-z]{4,7})_)[\w+/-]{20}|_authToken=/,
    /-(?<=(?:xox.|xapp|glpat|\bsk|x-oauth)-)|_key(?<=[Aa]ccess_key|ACCESS_key)|sskey|SSkey|Key(?<=(?:ess|ESS)_?Key)/,
    /(?:KEY|TOKEN|SECRET|PASS|PASSWORD|HASH)["']?\s*[:=]|PRIVATE KEY|A[KS]IA|AIza|T3Blb|SG\.|hv[sbr]\.|dapi[\dA-Fa-f]{32}/,
    /:\/\/(?:[^\s/:]{1,256}:[^\s/@]{1,256}@|[Hh][Oo]{2}[Kk][Ss]\.)/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

export function mayHoldSecret(text: string): boolean {
  return WORTH_A_LOOK.test(text);
}

export async function findSecrets(text: string, path: string): Promise<Match[]> {
  return mayHoldSecret(text) ? (await import('./secret-rules.ts')).applyRules(text, path) : [];
}
