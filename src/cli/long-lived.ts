import { setFlagsFromString } from 'node:v8';

/** For a server, once it has read its own settings. */
export function prepareToStay(): void {
  // Whatever it starts from now on would inherit these.
  for (const name of Object.keys(process.env)) if (/^TASKGATE_(\w+_)?TOKEN$/.test(name)) delete process.env[name];
  // Left alone, V8 trades tens of megabytes for fewer collections.
  for (const flag of ['--optimize-for-size', '--semi-space-growth-factor=1']) setFlagsFromString(flag);
}
