// Compiles one bundle of dist/code/. A module that it leaves out is fetched at run time with the loader's `part`.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);

/** Large libraries that few commands need. Each is a bundle of its own, so that the whole stays small. */
export const LIBRARIES = {
  http: /^(hono|@hono\/)/,
  mcp: /^@modelcontextprotocol\//,
  secrets: /^@secretlint\/(?!types)/,
  yaml: /^yaml$/,
};

/** Many modules import these and call them seldom, so each is loaded at its first use. */
const ON_FIRST_USE = /^((node:)?(child_process|crypto|os|timers\/promises)|yaml)$/;

const libraryOf = (id) => Object.keys(LIBRARIES).find((name) => LIBRARIES[name].test(id));
const idOf = (path, dir) => (path.startsWith('.') ? `./${relative('.', resolve(dir, path))}` : path);

/** Everything that src/ can do without at first: what it imports with `import()`, and the large libraries. */
export function separableModules() {
  const files = readdirSync('src', { recursive: true }).filter((name) => /^(?!board\/).*\.ts$/.test(name));
  const ids = files.flatMap((name) =>
    [...readFileSync(join('src', name), 'utf8').matchAll(/(\bimport\(\s*|^(?!import type).* from )'([^']+)'/gm)]
      .filter(([, how, path]) => (how.startsWith('import(') ? !path.startsWith('node:') : libraryOf(path)))
      .map(([, , path]) => idOf(path, dirname(join('src', name)))),
  );
  return [...new Set(ids)].map((id) => ({ id, home: libraryOf(id) ?? 'whole' }));
}

/** `parts` maps the names that `part` may ask for to modules. `isElsewhere` says which separable ones to leave out. */
export function compile(name, parts, isElsewhere = () => false) {
  const isLibrary = Object.hasOwn(LIBRARIES, name);
  const table = Object.entries(parts).map(([key, id]) => `'${key}': () => require('${id}')`);
  return build({
    stdin: { contents: `module.exports = { ${table.join(',\n')} };`, resolveDir: '.', sourcefile: 'parts' },
    outfile: `dist/code/${name}.js`,
    ...{
      bundle: true,
      platform: 'node',
      target: 'node20',
      format: 'cjs',
      metafile: true,
      mainFields: ['module', 'main'],
    },
    // Names stay, so that a stack trace can be read.
    ...{ minifyWhitespace: true, minifySyntax: true, legalComments: 'none', lineLimit: 200 },
    banner: { js: '(function (require, __filename, part) {"use strict"; const module = {};' },
    footer: { js: 'return module.exports; })' },
    define: {
      'import.meta.filename': '__filename',
      TASKGATE_VERSION: JSON.stringify(require('../package.json').version),
    },
    supported: { 'dynamic-import': false },
    loader: { '.md': 'text' },
    plugins: [{ name: 'parts', setup: (bundler) => (isLibrary ? asImports(bundler) : standIns(bundler, isElsewhere)) }],
  });
}

/** A library's CommonJS build cannot be tree-shaken, and is twice the size. */
function asImports(bundler) {
  bundler.onResolve({ filter: /./ }, ({ path, importer, kind, resolveDir }) =>
    kind === 'require-call' && importer.endsWith('parts')
      ? bundler.resolve(path, { kind: 'import-statement', resolveDir })
      : undefined,
  );
}

function standIns(bundler, isElsewhere) {
  bundler.onResolve({ filter: /./ }, ({ path, kind, namespace, importer, resolveDir }) => {
    if (/^(node:)?process$/.test(path)) return { path: 'process', namespace: 'global' };
    if (ON_FIRST_USE.test(path) && namespace !== 'first-use') return { path, namespace: 'first-use' };
    const isOurs = namespace === 'first-use' || (importer.startsWith(resolve('src')) && !path.startsWith('node:'));
    const id = idOf(path, resolveDir);
    const isSeparable = isOurs && (kind === 'dynamic-import' || libraryOf(id));
    return isSeparable && isElsewhere(id) ? { path: id, namespace: 'elsewhere' } : undefined;
  });
  const standIn = (namespace, source) =>
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: source(path), resolveDir: '.' }));
  standIn('global', () => 'module.exports = process;');
  standIn('elsewhere', (id) => `module.exports = part('${libraryOf(id) ?? 'whole'}', '${id}');`);
  standIn(
    'first-use',
    (id) => `for (const key of ${JSON.stringify(Object.keys(require(id)))})
      Object.defineProperty(exports, key, { enumerable: true, get: () => require('${id}')[key] });`,
  );
}
