import { extname } from 'node:path';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Match } from './secrets.ts';

const PREFIX = '@secretlint/secretlint-rule-';

/** What secretlint's preset leaves out: keys that are encrypted, cut short or of a shape that it does not know. */
const MORE_RULES: Record<string, RegExp> = {
  privatekey: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s"',+]|\\[rn])*[\w+/=:, -]{0,80}/g,
  github: /\b(?:ghp_\w{20,}|github_pat_\w{40,})/g,
  aws: /\bA[KS]IA[A-Z\d]{16}\b(?<!EXAMPLE)/g,
  google: /\bAIza[\w-]{35}(?![\w-])/g,
  stripe: /\b[sr]k_live_[A-Za-z\d]{20,}/g,
  taskgate: /tg_(?:user|link|project|grant)_[\da-f]{48}/g,
  'api-key': /(?<![\w-])sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}/g,
};

const ASSIGNMENT =
  /\b(?<name>[A-Z][A-Z\d_]{0,80}(?:KEY|TOKEN|SECRET|PASS|PASSWORD|HASH))(?<sign>["']?[ \t]*[:=][ \t]*["']?)(?<value>[\w./+=:-]{12,})(?<next>[([]?)/g;

/** Of matches that overlap, the first rule's is kept. */
export async function applyRules(text: string, path: string): Promise<Match[]> {
  const more = Object.entries(MORE_RULES).flatMap(([rule, pattern]) =>
    [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ rule, start: index, end: index + found.length })),
  );
  const matches = [...(await secretlint(text, path)), ...more, ...assignments(text)];
  const taken = new Uint8Array(matches.length > 0 ? text.length : 0);
  return matches.filter(({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end));
}

/**
 * Calls the rules themselves, since their runner keeps profiling marks for every file. Two are left out: one obeys
 * comments, which whoever wrote the secret could write too; gcp reads the working copy, and other rules find its keys.
 */
async function secretlint(content: string, filePath: string): Promise<Match[]> {
  const matches: Match[] = [];
  const source = { content, filePath, ext: extname(filePath), contentType: 'text' } as SecretLintSourceCode;
  for (const creator of rules) {
    const rule = creator.meta.id.replace(PREFIX, '');
    if (rule === 'filter-comments' || rule === 'gcp') continue;
    const context: Pick<SecretLintRuleContext, 'report'> & { createTranslator: unknown } = {
      createTranslator: () => () => ({}),
      report: ({ range: [start, end] }) => void matches.push(wholeWord(content, { rule, start, end })),
    };
    await creator.create(context as SecretLintRuleContext, {}).file?.(source);
  }
  return matches;
}

/** Some rules start their range at the name before the secret and end it early, so two secrets would look the same. */
function wholeWord(text: string, match: Match): Match {
  const rest = /^[\w/+=-]*/.exec(text.slice(match.end, match.end + 500))?.[0] ?? '';
  return { ...match, end: match.end + rest.length };
}

function assignments(text: string): Match[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(({ index, 0: found, groups = {} }) =>
    isLiteralSecret(groups) ? { rule: 'assignment', start: index, end: index + found.length } : [],
  );
}

/** Most constants with such a name hold a reference, a path, a placeholder or a plain word. */
function isLiteralSecret({ name = '', sign = '', value = '', next }: Record<string, string>): boolean {
  const isQuoted = /["']$/.test(sign);
  const isReference = next || /^[A-Z_]+$|^[A-Z\d]+(_[A-Z\d]+)+$/.test(value);
  const isMember = !isQuoted && /^[a-z_]\w{0,24}(\.[a-z_]\w*)+$/i.test(value) && !value.startsWith('eyJ');
  const isPlace = /^(\.{0,2}\/[a-z]+\/|[a-z]+:\/\/|sha\d+[:-])/.test(value);
  const isPlaceholder = /example|placeholder|change.?me|your[_-]|dummy|redacted|xxxx|\.\.\./i.test(value);
  if (isReference || isMember || isPlace || isPlaceholder || /(?<!API_|PASSWORD_)HASH$|PUBLIC_KEY$/.test(name))
    return false;
  const isPlainName = /^[a-z]+([._:/-](v?\d{1,2}|[a-z]+))+$/i.test(value);
  const isCredential = /(SECRET|PASS|PASSWORD|TOKEN|(API|SECRET|PRIVATE|ACCESS)_?KEY)$/.test(name);
  return (/\d/.test(value) && /[a-z]/i.test(value) && !isPlainName) || (isCredential && (sign === '=' || isQuoted));
}
