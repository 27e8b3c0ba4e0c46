// Builds dist/. Loading code costs by the byte, so beside the whole program each frequent command gets a slice of it.
import { chmodSync, copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { buildBoard } from './board.mjs';
import { compile, LIBRARIES, separableModules } from './compile.mjs';
import { licencesOf } from './licences.mjs';
import { rehearse } from './rehearse.mjs';

const MAIN = './src/cli/main.ts';

// V8 checks only the length of the source that bytecode came from, so none may outlive its build.
rmSync('dist/code', { recursive: true, force: true });
mkdirSync('dist/code', { recursive: true });
copyFileSync('.build/loader.cjs', 'dist/taskgate.cjs');
chmodSync('dist/taskgate.cjs', 0o755);
copyFileSync('.build/library.cjs', 'dist/library.cjs');
cpSync('src/operations/demo/project', 'dist/demo', { recursive: true });

const modules = separableModules();
const partsOf = (bundle) => Object.fromEntries(modules.flatMap(({ id, home }) => (home === bundle ? [[id, id]] : [])));
const compiled = await Promise.all([
  // Its own lazy modules go through `part` too, which is how a rehearsal sees them.
  compile('whole', { main: MAIN, library: './src/library/index.ts', ...partsOf('whole') }, () => true),
  // A watcher leaves nothing out: it lives for hours, and the package may be replaced meanwhile.
  compile('slice-_watch', { main: './src/cli/watch.ts' }),
  ...Object.keys(LIBRARIES).map((name) => compile(name, partsOf(name))),
]);
writeFileSync('dist/code/LICENSES.txt', licencesOf(compiled.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
await buildBoard();

const { bundles, bytecodeOf, part } = createRequire(import.meta.url)('../dist/taskgate.cjs');
for (const { id, home } of modules) if (home !== 'whole') part(home, id);
for (const [name, { script }] of bundles) writeFileSync(bytecodeOf(name), script.createCachedData());
setFlagsFromString('--no-lazy');
const whole = new Script(readFileSync('dist/code/whole.js', 'utf8'));
setFlagsFromString('--lazy');
writeFileSync(bytecodeOf('whole'), whole.createCachedData());

const frequent = [...rehearse()].filter(([command]) => !['_watch', 'init', 'prompt'].includes(command));
await Promise.all(
  frequent.map(([command, used]) => compile(`slice-${command}`, { main: MAIN }, (id) => !used.includes(id))),
);
if (frequent.length > 0) rehearse();
