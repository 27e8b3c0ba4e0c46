import { join } from 'node:path';
import * as z from 'zod/mini';
import { replaceFile } from '../store/write.ts';
import type { TaskLocation } from '../tasks/task.ts';
import type { Graded, Unusable } from './grade.ts';
import { Verdict } from './verdict.ts';

const line = z.string().check(z.trim(), z.minLength(1), z.maxLength(4000));

export const Product = z.object({
  user_job: line,
  required_actor: line,
  observable_result: line,
  strongest_false_proxy: line,
  verdict: z.enum(['satisfied', 'not satisfied', 'not established']),
  evidence: line,
});
export type Product = z.output<typeof Product>;

export const ProductVerdict = z.extend(Verdict, { product: Product });

const LABELS: Record<keyof Product, string> = {
  user_job: 'User job',
  required_actor: 'Required actor',
  observable_result: 'Observable result',
  strongest_false_proxy: 'Strongest false proxy',
  verdict: 'Product verdict',
  evidence: 'Evidence',
};

/** Adds the product verdict to a graded answer. Anything but `satisfied` makes it rework, whatever the code is like. */
export function gradeProduct(
  graded: Graded | Unusable,
  answer: unknown,
  confirms: (evidence: string) => boolean,
): Graded | Unusable {
  const product = z.object({ product: Product }).safeParse(answer).data?.product;
  if (!product) return { problem: `The answer needs \`product\`, with ${Object.keys(LABELS).join(', ')}.` };
  if (product.verdict === 'satisfied') {
    if (!confirms(product.evidence))
      return { problem: 'product.evidence cites no command that was run, nor a file:line or commit of the work.' };
    return 'problem' in graded ? graded : { ...graded, product };
  }
  const { criteria = [], findings = [] } = 'problem' in graded ? {} : graded;
  const summary = `Product verdict: ${product.verdict}. ${product.evidence}`;
  const finding = { id: 'product', severity: 'blocking' as const, file: null, line: null, summary };
  const grade = product.verdict === 'not satisfied' ? 'FAIL' : 'NOT_VERIFIED';
  return { decision: 'rework', grade, criteria, findings: [finding, ...findings], product };
}

/** Not among the deliverables: those are part of what was judged, and adding to them would void the verdict. */
export function writeProductReport({ dir, id }: TaskLocation, product: Product): void {
  const escaped = (text: string): string => text.replace(/[<>&]/g, (char) => `&#${char.charCodeAt(0)};`);
  const lines = Object.entries(LABELS).map(
    ([key, label]) => `<p>${label}: ${escaped(product[key as keyof Product])}</p>`,
  );
  const head = ['<!doctype html>', '<meta charset="utf-8">', `<title>Product review of task ${id}</title>`];
  replaceFile(join(dir, 'reviews/product-review.html'), `${[...head, ...lines].join('\n')}\n`);
}
