import type { Finding } from './verdict.ts';

/**
 * Gives each finding one id for the task's whole life. Reviewers are asked to keep ids, and still renumber: the same
 * words about the same file get their old id back, and an old id on a finding about another file is replaced.
 */
export function keepFindingIds(findings: Finding[], earlier: Finding[]): Finding[] {
  const restated = findings.map((finding) => earlier.find((old) => gist(old) === gist(finding))?.id);
  const given = new Set<string>();
  return findings.map((finding, index) => {
    const isTaken =
      restated.includes(finding.id) || earlier.some(({ id, file }) => id === finding.id && file !== finding.file);
    let id = restated[index] ?? (isTaken ? undefined : finding.id);
    if (id === undefined || given.has(id))
      id = nextFindingId([...earlier, ...findings].map(({ id }) => id).concat(...given));
    given.add(id);
    return { ...finding, id };
  });
}

export function nextFindingId(ids: string[]): string {
  return `f${ids.reduce((highest, id) => Math.max(highest, Number(/^f(\d{1,9})$/.exec(id)?.[1] ?? 0)), 0) + 1}`;
}

function gist({ file, summary }: Finding): string {
  return `${file}\0${summary
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, ' ')
    .trim()}`;
}
