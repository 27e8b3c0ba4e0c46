// Installs each named package's dependencies unless they already match its lock file.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const cwd of process.argv.slice(2)) {
  if (modified(join(cwd, 'node_modules/.package-lock.json')) >= modified(join(cwd, 'package-lock.json'))) continue;
  execFileSync('npm', ['ci', '--ignore-scripts', '--include=dev'], { cwd, stdio: ['ignore', 2, 2] });
}
