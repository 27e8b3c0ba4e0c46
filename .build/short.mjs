// Loading code costs by the byte, so the short commands listed in warm.mjs run from a bundle of the backlog alone.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';

const require = createRequire(import.meta.url);

const SEAM = resolve('src/operations/backlog/engine.ts');
const OTHER_REGISTRY =
  /src\/(operations\/(?!backlog\/)[\w-]+\/table|cli\/commands\/(?!backlog\.)[\w-]+|cli\/main)\.ts$/;

export const backlogOnly = {
  name: 'backlog-only',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, kind, importer }) => {
      if (kind !== 'dynamic-import') return undefined;
      if (importer === SEAM) return { path: './engine.cjs', external: true };
      return OTHER_REGISTRY.test(importer) ? { path: `not-in-short.js:${path}`, external: true } : undefined;
    });
    bundler.onResolve({ filter: /^(yaml|proper-lockfile)$/ }, ({ path, namespace }) =>
      path !== 'yaml' || namespace === 'lazy' ? { path: `./${path}.cjs`, external: true } : undefined,
    );
  },
};

/** The same for the `state` and `admission` queries, which of all the operations need only their own table's. */
export const queriesOnly = {
  name: 'queries-only',
  setup(bundler) {
    const other = /src\/(operations\/(?!queries\/)[\w-]+\/table|cli\/commands\/[\w-]+|cli\/main)\.ts$/;
    bundler.onResolve({ filter: /^\./ }, ({ path, kind, importer }) =>
      kind === 'dynamic-import' && other.test(importer)
        ? { path: `not-in-query.js:${path}`, external: true }
        : undefined,
    );
  },
};

const behindSeam = [...readFileSync(SEAM, 'utf8').matchAll(/import\(\s*'(.+?)'/g)].map(
  ([, path]) => `export * from '${path}';`,
);

/** What that bundle loads from files of their own: for a hand-written task, a lost race, and a task that has had a run. */
export const seldomNeeded = [
  ...['yaml', 'proper-lockfile'].map((name) => ({ entryPoints: [require.resolve(name)], outfile: `dist/${name}.cjs` })),
  {
    stdin: { contents: behindSeam.join('\n'), resolveDir: dirname(SEAM) },
    banner: { js: '"use strict"; __filename = __dirname + "/taskgate.cjs";' },
    outfile: 'dist/engine.cjs',
  },
];
