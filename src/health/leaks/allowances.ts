import { join } from 'node:path';
import { digest } from '../../core/ids.ts';
import { readText } from '../../store/read.ts';
import type { Problem } from '../finding.ts';

export const ALLOW_FILE = '.taskgate-allow';

/** Drops the problems that the repository's allow file declares false alarms. */
export function withoutAllowed(worktree: string, problems: Problem[]): Problem[] {
  if (problems.length === 0) return problems;
  const lines = (readText(join(worktree, ALLOW_FILE)) ?? '').split('\n');
  const allowed = new Set(lines.map((line) => /[^\s#]\S*/y.exec(line.trim())?.[0]));
  return problems.filter(({ allow }) => !allow || !allowed.has(allow));
}

/** Names a value in the allow file without giving it away. */
export function allowance(kind: string, value: string): string {
  return `${kind}:${digest(value).slice(7, 23)}`;
}
