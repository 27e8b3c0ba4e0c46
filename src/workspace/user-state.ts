import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** The user's state directory: the home of what must lie outside every repository and workspace. */
export function userStateDir(): string {
  const named = process.env.XDG_STATE_HOME;
  return join(named && isAbsolute(named) ? named : join(homedir(), '.local/state'), 'taskgate');
}
