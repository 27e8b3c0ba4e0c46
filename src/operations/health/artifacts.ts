import { join } from 'node:path';
import * as z from 'zod/mini';
import { checkDeliverables, DELIVERABLE_LIMITS, MANIFEST } from '../../completion/deliverables.ts';
import { described, optional } from '../../core/schema.ts';
import { timestamp } from '../../core/time.ts';
import { updateFile } from '../../store/update.ts';
import { filled, MAX_PROSE, task } from '../backlog/inputs.ts';
import { findTask } from '../backlog/scope.ts';
import { defineOperation } from '../operation.ts';

const texts = z.array(z.string());
const limit = z.int().check(z.minimum(0));
const Result = z.enum(['OK', 'PASS', 'PASSED', 'FAIL', 'GAP', 'BLOCKED']);

export const deliverables = defineOperation({
  input: z.strictObject({
    task,
    max_files: optional(limit, `default: ${DELIVERABLE_LIMITS.files}`),
    max_bytes: optional(limit, `in all; default: ${DELIVERABLE_LIMITS.bytes}`),
  }),
  output: z.object({
    task_dir: z.string(),
    manifest: z.string(),
    registered: texts,
    total_bytes: z.int(),
    errors: texts,
    warnings: texts,
    ok: z.boolean(),
  }),
  run({ task, max_files: files = DELIVERABLE_LIMITS.files, max_bytes: bytes = DELIVERABLE_LIMITS.bytes }, context) {
    const { dir } = findTask(context, task);
    const report = checkDeliverables(dir, { files, bytes });
    return { task_dir: dir, manifest: join(dir, 'deliverables', MANIFEST), ...report, ok: report.errors.length === 0 };
  },
});

export const recordVerification = defineOperation({
  input: z.strictObject({
    task,
    gate: described(filled(200), 'the id of what was verified'),
    evidence: described(filled(MAX_PROSE), 'what was run, and what it showed'),
    result: optional(
      z.pipe(
        z.transform((word: unknown) => `${word}`.trim().toUpperCase()),
        Result,
      ),
      'default: OK',
    ),
  }),
  output: z.object({ path: z.string(), gate: z.string(), result: Result }),
  async run({ task, evidence, result = 'OK', ...input }, context) {
    const { dir, folder } = findTask(context, task);
    const [path, gate] = [join(dir, 'verification.md'), input.gate.replace(/\s+/g, ' ')];
    const heading = `# Verification: ${folder}\n\nDate: ${timestamp()}\nEnvironment: ${process.platform} ${process.arch}\n`;
    // Indented, a pasted line cannot pose as another gate's heading or result.
    const section = `## ${gate}\n\n- Result: **${result}**\n- Evidence: ${evidence.replace(/\r\n|[\n\r\u2028\u2029]/g, '\n  ')}\n`;
    await updateFile(path, (text) => `${(text || heading).replace(/[^\n]$/, '$&\n')}\n${section}`);
    return { path, gate, result };
  },
});
