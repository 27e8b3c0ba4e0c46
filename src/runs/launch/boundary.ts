import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { randomId } from '../../core/ids.ts';
import type { Boundary } from '../records/launch.ts';

export type Shelter = { prefix: string[]; boundary: Boundary };

/** A session of its own outlives the terminal, but not the end of a service or login that it was started from. */
export function ownSession(reason: string): Shelter {
  return { prefix: [], boundary: { mode: 'process_session', durability: 'caller_cgroup', reason } };
}

/** A transient systemd scope outlives those too. Undefined where no manager can be reached. */
export function ownScope(name: string, env: NodeJS.ProcessEnv): Shelter | undefined {
  const hasUserManager = !!env.XDG_RUNTIME_DIR && existsSync(join(env.XDG_RUNTIME_DIR, 'systemd/private'));
  if (!hasUserManager && !(process.getuid?.() === 0 && existsSync('/run/systemd/system'))) return undefined;
  const unit = `taskgate-${name}-${randomId().slice(0, 12)}.scope`;
  return {
    prefix: [
      'systemd-run',
      hasUserManager ? '--user' : '--system',
      '--scope',
      '--quiet',
      '--collect',
      `--unit=${unit}`,
      '--',
    ],
    boundary: { mode: 'systemd_scope', durability: 'independent_cgroup', unit },
  };
}
