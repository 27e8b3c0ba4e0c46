import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { readTail } from '../../store/read.ts';
import type { Findings } from '../finding.ts';
import { gatePath, hookSteps } from '../setup/hook.ts';
import { CURSOR_RULE, outsideCode, RULES_BEGIN, ruleSteps } from '../setup/rules.ts';
import { skillSteps } from '../setup/skills.ts';
import { type Step, takeSteps } from '../setup/step.ts';

/** Codex reads no more of a project's rules than this, unless it is set to. */
const CODEX_RULE_BYTES = 32 * 1024;

export function checkWiring(root: string, repositories: Repository[], { problems, notices }: Findings): void {
  const { created, updated, skipped } = takeSteps(root, wiringSteps(root, repositories), { dryRun: true });
  const imports = outsideCode(textOf(root, 'CLAUDE.md')).match(/(?<=^@)[^\s~]\S*\.md(?=\s*$)/gm) ?? [];
  const broken = imports.filter((path) => !existsSync(resolve(root, path)) && !created.includes(path));
  const messages = [
    ...created.map((path) => `${path} is missing. Run \`taskgate health --fix\`.`),
    ...updated.map((path) => `${path} lacks Taskgate's part, or has an old one. Run \`taskgate health --fix\`.`),
    ...skipped,
    ...broken.map((path) => `CLAUDE.md imports ${path}, which does not exist. Correct that line.`),
  ];
  problems.push(...messages.map((message) => ({ kind: 'wiring' as const, message })));

  if (!isWired(root)) notices.push('Agents here have no rules or skills for Taskgate. `taskgate init` adds them.');
  else if (existsSync(join(root, 'AGENTS.override.md')))
    notices.push('Codex reads AGENTS.override.md in place of AGENTS.md. Point to AGENTS.md from it.');
  else if (Buffer.byteLength(textOf(root, 'AGENTS.md').split(RULES_BEGIN)[0] ?? '') > CODEX_RULE_BYTES)
    notices.push("Codex reads only the first 32 KiB of AGENTS.md. Move Taskgate's block to the top.");
}

/** Only what the user once asked for is kept up. */
export function wiringSteps(root: string, repositories: Repository[]): Step[] {
  const gated = repositories.filter((repository) => existsSync(gatePath(repository)));
  return [
    ...(isWired(root) ? [...ruleSteps(root), ...skillSteps(root)] : []),
    ...gated.map((repository) => hookSteps(root, repository).hook),
  ];
}

function isWired(root: string): boolean {
  return existsSync(join(root, CURSOR_RULE)) || textOf(root, 'AGENTS.md').includes(RULES_BEGIN);
}

function textOf(root: string, name: string): string {
  return readTail(join(root, name), Number.POSITIVE_INFINITY).text;
}
