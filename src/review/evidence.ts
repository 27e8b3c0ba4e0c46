import { lstatSync } from 'node:fs';
import { basename, isAbsolute, join, normalize, relative } from 'node:path';
import { hasObject, nestedChanges } from '../git/diff.ts';
import { tryGit } from '../git/git.ts';
import { isWithin, type Repository } from '../git/repository.ts';
import { eachChunk } from '../store/stream.ts';

/** Everything that a piece of evidence may cite. */
export type Citable = {
  trees: { repository: Repository; base: string; tree: string }[];
  /** Holds the results outside any repository. The reviewer may cite them by their copies in its notebook. */
  taskDir: string;
  notebook?: string | undefined;
  /** What the engine or the reviewer ran. */
  commands: string[];
};

const MAX_CITATIONS = 12;
const TASK_RESULT = /^(deliverables\/[^/]+|findings\.md|verification\.md|sources\.md)$/;

/** Gives a test of whether a text cites a real `file:line`, a real commit, or a command that was run. */
export function evidenceChecker(citable: Citable): (evidence: string) => boolean {
  const lineCounts = new Map<string, number>();
  const linesIn = (path: string): number => {
    if (!lineCounts.has(path)) lineCounts.set(path, countLines(path, citable));
    return lineCounts.get(path) ?? 0;
  };
  return (evidence) =>
    citesCommand(evidence, citable.commands) ||
    citedLines(evidence).some(({ path, line }) => line >= 1 && line <= linesIn(path)) ||
    citedCommits(evidence).some((id) =>
      citable.trees.some(({ repository }) => hasObject(repository, `${id}^{commit}`)),
    );
}

function citesCommand(evidence: string, commands: string[]): boolean {
  const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const cited = squeeze(evidence);
  const parts = commands.flatMap((command) => [command, ...command.split(/&&|\|\||[;|\n]/)]).map(squeeze);
  // A command of one word, such as `make` or `true`, is also English, so it counts only as code or on its own.
  return parts.some((part) =>
    part.includes(' ') || /[./]\w/.test(part)
      ? cited.includes(part)
      : part !== '' && (cited === part || cited.includes(`\`${part}\``)),
  );
}

/** A path may hold spaces, so each of the last few words before `:line` is tried as its start. */
function citedLines(evidence: string): { path: string; line: number }[] {
  return [...evidence.matchAll(/[`'"]?(?::L?|#L)(\d+)/g)].slice(0, MAX_CITATIONS).flatMap((match) => {
    const before =
      evidence
        .slice(Math.max(0, match.index - 500), match.index)
        .split('\n')
        .at(-1) ?? '';
    const starts = [0, ...[...before.matchAll(/[\s`'"([,;*]/g)].map(({ index }) => index + 1)].slice(-6).reverse();
    return starts.map((start) => ({ path: before.slice(start), line: Number(match[1]) })).filter(({ path }) => path);
  });
}

function citedCommits(evidence: string): string[] {
  return (evidence.match(/\b[0-9a-f]{7,64}\b/g) ?? []).slice(0, MAX_CITATIONS);
}

/** In the candidate or, for lines that the change removed, in its base. */
function countLines(cited: string, { trees, taskDir, notebook }: Citable): number {
  const counts = trees.flatMap(({ repository, base, tree }) => {
    const path = within(repository.worktree, cited);
    if (!path) return [];
    const spellings = [path, path.replace(/^[ab]\//, ''), path.replace(`${basename(repository.worktree)}/`, '')];
    return linesInTrees(repository, base, tree, spellings);
  });
  const result = within(taskDir, cited) ?? (notebook && within(notebook, cited));
  if (result && TASK_RESULT.test(result)) counts.push(countFileLines(join(taskDir, result)));
  return Math.max(0, ...counts);
}

function linesInTrees(repository: Repository, base: string, tree: string, paths: string[]): number[] {
  const args = ['--literal-pathspecs', 'grep', '--no-textconv', '-c', '-z', '-e', '', tree, base, '--', ...paths];
  const rows = [...tryGit(repository, args).stdout.matchAll(/[0-9a-f]+:([^\0]+)\0(\d+)/g)];
  const counts = rows.filter(([, file = '']) => paths.includes(file)).map(([, , count]) => Number(count));
  if (counts.length > 0) return counts;
  return nestedChanges(repository, base, tree).flatMap((inner) => {
    const inside = paths.filter((path) => path.startsWith(`${inner.path}/`)).map((path) => relative(inner.path, path));
    return inside.length > 0 ? linesInTrees(inner.repository, inner.from, inner.to, inside) : [];
  });
}

function within(dir: string, cited: string): string | undefined {
  const path = isAbsolute(cited) ? normalize(cited) : join(dir, cited);
  return isWithin(dir, path) && !path.includes('\0') ? relative(dir, path) : undefined;
}

function countFileLines(path: string): number {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return 0;
  let [lines, last] = [0, 10];
  eachChunk(path, (chunk) => {
    for (last of chunk) if (last === 10) lines++;
  });
  return last === 10 ? lines : lines + 1;
}
