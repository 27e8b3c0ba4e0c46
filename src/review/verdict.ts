import * as z from 'zod/mini';

const text = z.string().check(z.trim(), z.minLength(1), z.maxLength(10_000));

export const Criterion = z.object({
  id: text,
  status: z.enum(['PASS', 'FAIL', 'NOT_VERIFIED']),
  evidence: z.string().check(z.maxLength(10_000)),
});
export type Criterion = z.output<typeof Criterion>;

export const Finding = z.object({
  id: text,
  severity: z.enum(['blocking', 'minor']),
  file: z.prefault(z.nullable(z.string().check(z.maxLength(4096))), null),
  line: z.prefault(z.nullable(z.int()), null),
  summary: text,
});
export type Finding = z.output<typeof Finding>;

/** A reviewer's answer, as it gave it. */
export const Verdict = z.object({
  verdict: z.enum(['approved', 'rework']),
  criteria: z.array(Criterion).check(z.maxLength(500)),
  findings: z.prefault(z.array(Finding).check(z.maxLength(200)), []),
});
export type Verdict = z.output<typeof Verdict>;

/** The schema's shape alone: the vendors' structured output refuses `$schema`, defaults and some bounds. */
export function answerSchemaOf(schema: z.ZodMiniType): object {
  const refused = new Set(['$schema', 'default', 'minLength', 'maxLength', 'maxItems', 'minimum', 'maximum']);
  return JSON.parse(JSON.stringify(z.toJSONSchema(schema), (key, value) => (refused.has(key) ? undefined : value)));
}

export function describeFinding({ id, severity, file, line, summary }: Finding): string {
  return `${id} (${severity}) ${file ? `${file}${line ? `:${line}` : ''}: ` : ''}${summary}`;
}
