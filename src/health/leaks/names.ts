import type { Repository } from '../../git/repository.ts';
import { placeIn } from '../../workspace/measure.ts';
import { isOwnFile, PROJECTS_DIR, STATE_DIR } from '../../workspace/own-files.ts';
import type { Problem } from '../finding.ts';
import { allowance } from './allowances.ts';

export const PERSONAL_FILES = ['tasks/USER_PREFERENCES.md', 'data/local-projects.md'];

const SENSITIVE = /\.(env|pem|key|p12|pfx)$|(^|\/)\.env(\.\w+)?\.local$/i;
const RECORD = new RegExp(`^(tasks/\\d+-[^/]*|${PROJECTS_DIR}/[^/]+)/`);

export const isSensitive = (path: string): boolean => SENSITIVE.test(path);

export function sensitiveFile(path: string, place: string): Problem[] {
  if (!isSensitive(path)) return [];
  const message = `${place} is named like a file of credentials. Take it out of git, and ignore it.`;
  return [{ kind: 'sensitive_file', message, allow: allowance('file', path) }];
}

/** Those of a repository's paths that are the workspace's records and are meant to stay on this machine. */
export async function localArtifacts(root: string, repository: Repository, paths: string[]): Promise<Set<string>> {
  const place = placeIn(root, repository);
  const prefix = place ? `${place}/` : '';
  const inside = paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const listed = new Set(inside);
  const isRecord = (path: string): boolean => {
    const folder = RECORD.exec(path)?.[0];
    if (!folder) return PERSONAL_FILES.includes(path);
    const isListed = listed.has(`${folder}${folder.startsWith('tasks/') ? 'task' : 'project'}.md`);
    return isListed || (place !== undefined && isOwnFile(root, path));
  };
  const records = inside.filter(isRecord);
  const isTracked = records.length > 0 && (await import('../../workspace/settings.ts')).readSettings({ root }).track;
  const local = [
    ...inside.filter((path) => path.startsWith(`${STATE_DIR}/`)),
    ...records.filter((path) => !isTracked || /^tasks\/[^/]+\/\.runner\//.test(path)),
  ];
  return new Set(local.map((path) => prefix + path));
}

export function localArtifact(place: string): Problem {
  const fix = 'Take it out of git; to keep the backlog there, set `track: true` in taskgate.yaml.';
  return { kind: 'local_artifact', message: `${place} is a record that stays on this machine. ${fix}` };
}
