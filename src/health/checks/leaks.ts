import { lstatSync, readFileSync } from 'node:fs';
import { unlessMissing } from '../../core/errors.ts';
import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { pathOnDisk, pathText } from '../../git/status.ts';
import type { Problem } from '../finding.ts';
import { withoutAllowed } from '../leaks/allowances.ts';
import { readMarkers } from '../leaks/markers.ts';
import { localArtifact, localArtifacts, sensitiveFile } from '../leaks/names.ts';
import { findLeaks, leakProblems, masked, textOf } from '../leaks/scan.ts';

const MAX_BYTES = 2_000_000;

/** Reads what `git add -A` would commit: the files on disk that are tracked or not ignored. */
export async function checkLeaks(root: string, repository: Repository, env: NodeJS.ProcessEnv): Promise<Problem[]> {
  const { markers } = readMarkers(root, env);
  const listing = git(repository, ['ls-files', '-coz', '--exclude-standard'], { encoding: 'latin1' });
  const files = [...new Set(listing.split('\0').slice(0, -1))];
  const artifacts = await localArtifacts(root, repository, files.map(pathText));
  const problems: Problem[] = [];
  for (const file of files) {
    const [path, onDisk] = [pathText(file), pathOnDisk(repository, file)];
    const stats = unlessMissing(() => lstatSync(onDisk));
    if (!stats?.isFile()) continue;
    const inName = await findLeaks(path, '', markers);
    const name = masked(path, inName);
    const text = stats.size <= MAX_BYTES ? textOf(readFileSync(onDisk)) : '';
    problems.push(
      ...leakProblems(inName, () => `The name of ${name}`),
      ...sensitiveFile(path, name),
      ...(artifacts.has(path) ? [localArtifact(name)] : []),
      ...leakProblems(await findLeaks(text, path, markers), ({ line }) => `${name}:${line}`),
    );
  }
  return withoutAllowed(repository.worktree, problems);
}
