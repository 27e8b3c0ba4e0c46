// The servers' libraries are larger than the rest of the program, and main.js is read by every command. So each group
// is a bundle of its own, with its own bytecode, that is read when the first of its modules is imported.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { build } from 'esbuild';

const GROUPS = { http: /^(hono|@hono\/)/, mcp: /^@modelcontextprotocol\// };

const imported = { http: new Set(), mcp: new Set() };

const loaderOf = (group) => `
  const { readFileSync } = require('node:fs');
  const dist = require('node:path').dirname(__filename);
  const options = { filename: dist + '/${group}.js', cachedData: readFileSync(dist + '/${group}.bytecode') };
  const script = new (require('node:vm').Script)(readFileSync(options.filename, 'utf8'), options);
  module.exports = script.runInThisContext()((name) => require(name));`;

export const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    for (const [group, filter] of Object.entries(GROUPS)) {
      bundler.onResolve({ filter }, ({ path }) => {
        imported[group].add(path);
        return { path, namespace: 'library', pluginData: group };
      });
    }
    bundler.onResolve({ filter: /./, namespace: 'library' }, ({ path }) => ({ path, namespace: 'libraries' }));
    bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path, pluginData }) => ({
      contents: `module.exports = require('${pluginData}')['${path}'];`,
    }));
    bundler.onLoad({ filter: /./, namespace: 'libraries' }, ({ path }) => ({
      contents: loaderOf(path),
      resolveDir: '.',
    }));
  },
};

export async function buildLibraries() {
  for (const [group, names] of Object.entries(imported)) {
    const outfile = `dist/${group}.js`;
    await build({
      stdin: {
        contents: [...names].map((name) => `export * as '${name}' from '${name}';`).join('\n'),
        resolveDir: '.',
      },
      ...{ outfile, bundle: true, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] },
      ...{ minifyWhitespace: true, minifySyntax: true, legalComments: 'external', lineLimit: 200 },
      banner: { js: '(function (require) {"use strict"; const module = {};' },
      footer: { js: 'return module.exports; })' },
      supported: { 'dynamic-import': false },
    });
    // Saved after one load, the bytecode holds what loading needs and no more.
    const script = new Script(readFileSync(outfile, 'utf8'));
    script.runInThisContext()(createRequire(import.meta.url));
    writeFileSync(`dist/${group}.bytecode`, script.createCachedData());
  }
}
