// Builds dist/board/, the static files that `taskgate serve` sends to a browser. No command loads them.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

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

function licencesOf(files) {
  const packages = new Set(files.flatMap((file) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...packages]
    .flatMap((dir) =>
      readdirSync(dir)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `== ${dir.replace('node_modules/', '')}\n\n${readFileSync(`${dir}/${name}`, 'utf8')}`),
    )
    .join('\n\n');
}
