// Builds dist/: the bundle, a smaller one for the short commands, their bytecode, and the loader that is the command.
import { chmodSync, copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { buildLibraries, librariesApart } from './libraries.mjs';
import { backlogOnly, queriesOnly, seldomNeeded } from './short.mjs';
import { warmShortCommands } from './warm.mjs';
import { warmChecks } from './warm-checks.mjs';
import { warmRunCommands } from './warm-runs.mjs';

const require = createRequire(import.meta.url);

/** Each of these costs milliseconds to load, and most commands import them without calling them. */
const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?(child_process|crypto|os|timers\/promises)$/ }, ({ path, namespace }) =>
      namespace === 'lazy' ? { path, external: true } : { path: path.replace(/^(node:)?/, 'node:'), namespace: 'lazy' },
    );
    bundler.onResolve({ filter: /^(node:)?process$/ }, () => ({ path: 'process', namespace: 'global' }));
    bundler.onLoad({ filter: /./, namespace: 'global' }, () => ({ contents: 'module.exports = process;' }));
    bundler.onResolve({ filter: /^yaml$/ }, ({ path, namespace }) =>
      namespace === 'lazy' ? { path: require.resolve(path) } : { path, namespace: 'lazy' },
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `for (const key of ${JSON.stringify(Object.keys(require(path)))})
        Object.defineProperty(exports, key, { enumerable: true, get: () => require('${path}')[key] });`,
    }));
  },
};

/** The rules are large, and are loaded only for text that looks like a secret. */
const SECRET_RULES = { entryPoints: ['src/health/leaks/secret-rules.ts'], outfile: 'dist/secret-rules.cjs' };
const secretRulesApart = {
  name: 'secret-rules-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/secret-rules\.ts$/ }, () => ({ path: './secret-rules.cjs', external: true })),
};

/** What `import … from 'taskgate'` loads. It starts watchers through the command that lies beside it. */
const LIBRARY = {
  entryPoints: ['src/library/index.ts'],
  outfile: 'dist/library.cjs',
  banner: { js: '"use strict"; __filename = __dirname + "/taskgate.cjs";' },
};

/** `pre-push` is a short command too. */
const pushInShort = {
  name: 'push-in-short',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/pre-push\.ts$|^\.\.\/views\/health\.ts$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
    })),
};

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // Names stay, so that a stack trace can be read. The output is ASCII, which the loader relies on.
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'external',
  lineLimit: 200,
  define: {
    'import.meta.filename': '__filename',
    TASKGATE_VERSION: JSON.stringify(require('../package.json').version),
  },
  supported: { 'dynamic-import': false },
  loader: { '.md': 'text' },
};
const program = {
  ...common,
  entryPoints: ['src/cli/main.ts'],
  banner: { js: '(function (require, __filename) {"use strict";' },
  footer: { js: '})' },
};

// V8 checks only the length of the source that bytecode came from, so none may outlive its build.
rmSync('dist/bytecode', { recursive: true, force: true });
mkdirSync('dist/bytecode', { recursive: true });
await Promise.all([
  build({ ...program, outfile: 'dist/main.js', plugins: [secretRulesApart, lazyBuiltins, librariesApart] }),
  // A watcher lives for hours, and holds the source of its bundle in memory throughout.
  build({ ...program, entryPoints: ['src/cli/watch.ts'], outfile: 'dist/watch.js', plugins: [lazyBuiltins] }),
  build({ ...program, outfile: 'dist/query.js', plugins: [queriesOnly, lazyBuiltins] }),
  build({ ...program, outfile: 'dist/short.js', plugins: [pushInShort, secretRulesApart, backlogOnly, lazyBuiltins] }),
  build({ ...common, ...LIBRARY, plugins: [secretRulesApart, librariesApart] }),
  ...[...seldomNeeded, SECRET_RULES].map((part) => build({ ...common, ...part })),
]);
await buildLibraries();

const source = readFileSync('dist/main.js', 'latin1');
if (/[\x80-\xff]/.test(source)) throw new Error('The bundle holds a raw non-ASCII character; write it as an escape.');
setFlagsFromString('--no-lazy');
const script = new Script(source);
setFlagsFromString('--lazy');
writeFileSync('dist/main.bytecode', script.createCachedData());
warmShortCommands();
cpSync('src/operations/demo/project', 'dist/demo', { recursive: true });
copyFileSync('.build/loader.cjs', 'dist/taskgate.cjs');
chmodSync('dist/taskgate.cjs', 0o755);
await warmRunCommands();
warmChecks();
