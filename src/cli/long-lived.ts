import { setFlagsFromString } from 'node:v8';

/** Left alone, V8 trades tens of megabytes for fewer collections. Bytecode that is loaded after this is ignored. */
export function keepMemorySmall(): void {
  for (const flag of ['--optimize-for-size', '--semi-space-growth-factor=1']) setFlagsFromString(flag);
}

/** For a server that has read its own settings. Whatever it starts would inherit them. */
export function forgetTokens(): void {
  for (const name of Object.keys(process.env)) if (/^TASKGATE_(\w+_)?TOKEN$/.test(name)) delete process.env[name];
}
