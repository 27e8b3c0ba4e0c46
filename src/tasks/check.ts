import { existsSync } from 'node:fs';
import { asTaskgateError } from '../core/errors.ts';
import { STATUSES, spelling } from './fields.ts';
import { numberedFolders } from './folders.ts';
import { buildGraph, describeCycle, lookupIn, wavesOf } from './graph.ts';
import { allRows, type Row } from './rows.ts';
import { sectionText } from './sections.ts';
import { locate, readTaskFile } from './task.ts';
import { mendedIdentity } from './update.ts';

export type Findings = { checked: number; issues: string[]; notes: string[] };

const FIX = 'Run `taskgate check --fix`.';

/** Reads every task afresh. An issue needs mending; a note is only worth knowing. */
export function checkBacklog(root: string): Findings {
  const rows = allRows({ root }).toReversed();
  const findings: Findings = { checked: rows.length, issues: sharedNumbers(rows), notes: [] };
  const lookup = lookupIn(rows);
  for (const { slug, blocked_by = [], parent } of rows) {
    checkFiles(root, slug, findings);
    for (const id of [...blocked_by, ...(parent == null ? [] : [parent])].filter((id) => !lookup(id))) {
      findings.issues.push(`${slug} names task ${id}, which does not exist. Remove that edge from its task.md.`);
    }
  }
  const { cycle } = wavesOf(buildGraph(rows));
  if (cycle)
    findings.issues.push(
      `Each of these waits on the next: ${describeCycle(cycle)}. Break it with \`taskgate dep remove\`.`,
    );

  const tasks = new Set(rows.map(({ slug }) => slug));
  for (const name of numberedFolders(root).filter((name) => !tasks.has(name))) {
    const wasTask = ['plan.md', 'history.jsonl', '.runner'].some((file) => existsSync(`${root}/tasks/${name}/${file}`));
    if (wasTask) findings.issues.push(`${name} has no task.md. Restore it, or move the folder away.`);
    else findings.notes.push(`${name} has no task.md, so it is not a task.`);
  }
  return findings;
}

/** The rows must be in order of number. */
export function sharedNumbers(rows: Row[]): string[] {
  return rows.flatMap(({ id, slug }, index) =>
    rows[index - 1]?.id === id ? [`${rows[index - 1]?.slug} and ${slug} share the number ${id}. ${FIX}`] : [],
  );
}

function checkFiles(root: string, folder: string, { issues, notes }: Findings): void {
  const location = locate(root, folder);
  if (!existsSync(`${location.dir}/plan.md`)) issues.push(`${folder} has no plan.md. ${FIX}`);
  try {
    const file = readTaskFile(location);
    issues.push(...file.task.problems);
    for (const key of Object.keys(mendedIdentity(file)))
      issues.push(`${folder}: ${key} in task.md does not match the folder. ${FIX}`);
    const written = spelling(/[a-z][a-z _-]*/i.exec(sectionText(file.task.body, 'Status') ?? '')?.[0]);
    if (written !== file.task.status && STATUSES.some((status) => status === written)) {
      notes.push(`${folder}: the Status section says ${written}, but the status is ${file.task.status}.`);
    }
  } catch (error) {
    issues.push(asTaskgateError(error).message);
  }
}
