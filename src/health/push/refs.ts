import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Problem } from '../finding.ts';

/** One ref of a push, as git tells its hook. Zeros stand for no object. */
export type Update = {
  local_ref?: string | undefined;
  local_id: string;
  remote_ref: string;
  /** What the remote has there now. Where it is not given, the remote is asked. */
  remote_id?: string | undefined;
};

export type Refs = { ids: Map<string, string>; current: string | undefined };

const PUSHABLE = /^refs\/(heads|tags|notes)\//;
/** Git's own working refs, and the baselines that Taskgate pins. */
const LOCAL = /^refs\/(stash$|(bisect|rewritten|worktree|prefetch|taskgate)\/)/;

export function readRefs(repository: Repository): Refs {
  const refs: Refs = { ids: new Map(), current: undefined };
  for (const line of git(repository, ['for-each-ref', '--format=%(objectname) %(refname) %(HEAD)']).split('\n')) {
    const [id = '', name, head] = line.split(' ');
    if (name) refs.ids.set(name, id);
    if (head) refs.current = name;
  }
  return refs;
}

/** History fetched from elsewhere is one mistyped push from being published, so its presence is refused. */
export function refProblems({ ids }: Refs, remote: string, updates: Update[]): Problem[] {
  const foreign = [...ids.keys()].filter(
    (name) => !PUSHABLE.test(name) && !LOCAL.test(name) && !name.startsWith(`refs/remotes/${remote}/`),
  );
  const problems = [...new Set(foreign.map(namespaceOf))].map((namespace): Problem => {
    const other = /^refs\/remotes\/([^/]+)/.exec(namespace)?.[1];
    const message = other
      ? `${namespace} holds the history of another remote. Drop it with \`git remote remove\`, or push from a clone of its own.`
      : `${namespace} is an unknown namespace of refs. Delete its refs with \`git update-ref -d\`.`;
    return { kind: 'foreign_ref', message, allow: namespace };
  });
  for (const { local_ref, remote_ref } of updates) {
    const ours = [local_ref, remote_ref].find((name) => name?.startsWith('refs/taskgate/'));
    if (ours) {
      problems.push({ kind: 'foreign_ref', message: `${ours} pins uncommitted work. Push branches and tags by name.` });
    } else if (!PUSHABLE.test(remote_ref)) {
      const message = `${remote_ref} is not a branch, a tag or a note. Push branches and tags by name.`;
      problems.push({ kind: 'foreign_ref', message, allow: namespaceOf(remote_ref) });
    }
  }
  return problems;
}

export function trackedIds({ ids }: Refs, remote: string): string[] {
  return [...ids].flatMap(([name, id]) => (name.startsWith(`refs/remotes/${remote}/`) ? id : []));
}

function namespaceOf(name: string): string {
  return /^refs\/(remotes\/)?[^/]+\//.exec(name)?.[0] ?? name;
}
