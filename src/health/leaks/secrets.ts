/** Where a rule matched. */
export type Match = { rule: string; start: number; end: number };

/**
 * Text without any of these cannot match a rule, so nearly every file is passed without loading one. A test holds a
 * sample for each rule of the set, and fails when an update adds a rule.
 */
const WORTH_A_LOOK = new RegExp(
  [
    'PRIVATE KEY|_authToken=|x-oauth-basic|T3BlbkFJ|[Hh][Oo][Oo][Kk][Ss]\\.[Ss][Ll]|://[^\\s/:]{1,256}:[^\\s/@]{1,256}@',
    '(?:ACCESS|[Aa]ccess)_?(?:KEY|[Kk]ey)["\']?\\s*[:=]',
    '(?:KEY|TOKEN|SECRET|PASS|PASSWORD|HASH)["\']?[ \\t]*[:=]',
    '(?:npm|gsk|hf|lin_api|ntn|shp..|gh[pousr]|github_pat|gl(?:c|sa)|ops|vc[piark]|dckr_pat|figd|k_live)_[\\w+/-]{20}',
    '(?:xox.|xapp|glpat)-|\\bsk-[\\w-]{20}|sk-ant-|(?:SG|hv[sbr])\\.[\\w-]|dapi[\\dA-Fa-f]{32}|A[KS]IA[A-Z\\d]{16}|AIza',
  ].join('|'),
);

export async function findSecrets(text: string, path: string): Promise<Match[]> {
  return WORTH_A_LOOK.test(text) ? (await import('./secret-rules.ts')).applyRules(text, path) : [];
}
