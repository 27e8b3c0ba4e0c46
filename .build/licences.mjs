import { readdirSync, readFileSync } from 'node:fs';

/** The licences of the packages that these files belong to, which a bundle must carry. */
export function licencesOf(files) {
  const packages = new Set(files.flatMap((file) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...packages]
    .flatMap((dir) =>
      readdirSync(dir)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `== ${dir.replace('node_modules/', '')}\n\n${readFileSync(`${dir}/${name}`, 'utf8')}`),
    )
    .join('\n\n');
}
