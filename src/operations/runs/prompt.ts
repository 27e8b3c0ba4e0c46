import * as z from 'zod/mini';
import { described } from '../../core/schema.ts';
import { guidanceFor } from '../../runs/prompts/guidance.ts';
import { readSettings } from '../../workspace/settings.ts';
import { findWorkspace } from '../../workspace/workspace.ts';
import { defineOperation } from '../operation.ts';

export const prompt = defineOperation({
  input: z.strictObject({ role: described(z.enum(['author', 'reviewer']), 'whose prompt') }),
  output: z.object({ text: z.string() }),
  run({ role }, context) {
    const { root } = findWorkspace(context) ?? { root: context.cwd };
    return { text: guidanceFor(role, root, readSettings({ root })) };
  },
});
