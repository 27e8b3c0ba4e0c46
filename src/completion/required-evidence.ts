import { bullets, sectionText } from '../tasks/sections.ts';

export type RequiredEvidence = { id: string; description: string };

/** Under `## Required Verification`, each `###` heading is one item, and so is each bullet before the first. */
export function requiredEvidenceIn(body: string): RequiredEvidence[] {
  const [loose = '', ...headed] = (sectionText(body, 'Required Verification') ?? '').split(/^###[ \t]+/m);
  return [
    ...bullets(loose).map((description) => ({ id: idify(description), description })),
    ...headed.map((section) => {
      const heading = section.split('\n', 1)[0]?.trim() ?? '';
      return { id: idify(heading), description: [heading, ...bullets(section.slice(heading.length))].join('; ') };
    }),
  ];
}

/** Letters of any script count, or two headings in Russian would be one gate. */
export function idify(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('_') ?? 'evidence'
  );
}

/** The result of an id's last section in verification.md, upper-cased; undefined if it has none. */
export function evidenceResult(verification: string, id: string): string | undefined {
  const section = verification
    .split(/^##[ \t]+/m)
    .slice(1)
    .findLast((text) => text.startsWith(id) && /^(\s|$)/.test(text.slice(id.length)));
  const line = /^[-*][ \t]*[*_]*Result[*_]*:(.*)/im.exec(section ?? '')?.[1];
  return line
    ?.replace(/[*_`]/g, '')
    .trim()
    .split(/\s/, 1)[0]
    ?.replace(/[.,;:]+$/, '')
    .toUpperCase();
}

export function isPassing(result: string | undefined): boolean {
  return result === 'OK' || result === 'PASS' || result === 'PASSED';
}
