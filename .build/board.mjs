// Builds dist/board/, the static files that `taskgate serve` sends to a browser. No command loads them.
import { copyFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './licences.mjs';

const FONT = 'node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2';

export async function buildBoard() {
  const { metafile } = await build({
    entryPoints: { main: 'src/board/main.tsx' },
    ...{ outdir: 'dist/board', bundle: true, format: 'esm', minify: true, metafile: true, legalComments: 'none' },
    ...{ target: ['chrome123', 'firefox124', 'safari17.5'], external: ['/board/*'] },
  });
  for (const name of ['index.html', 'icon.svg']) copyFileSync(`src/board/${name}`, `dist/board/${name}`);
  copyFileSync(FONT, 'dist/board/text.woff2');
  writeFileSync('dist/board/LICENSES.txt', licencesOf([FONT, ...Object.keys(metafile.inputs)]));
}
