import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Where a server's clones live. The state directory will not do, because agents can never write there. */
export function userDataDir(): string {
  const named = process.env.XDG_DATA_HOME;
  return join(named && isAbsolute(named) ? named : join(homedir(), '.local/share'), 'taskgate');
}
