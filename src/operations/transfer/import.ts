import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { described, optional } from '../../core/schema.ts';
import { importBacklog } from '../../importers/import.ts';
import { FORMATS } from '../../importers/source.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { actorName, filled } from '../backlog/inputs.ts';
import { withIndexRoot } from '../backlog/scope.ts';
import { defineOperation } from '../operation.ts';

const BAR_WIDTH = 24;

const Report = z.object({
  format: z.enum(FORMATS),
  path: z.string(),
  tasks: z.array(z.object({ id: z.int(), original_id: z.string(), title: z.string() })),
  projects: z.array(z.string()),
  unchanged: z.int(),
  skipped: z.array(z.object({ record: z.string(), reason: z.string(), unreadable: z.boolean() })),
  warnings: z.array(z.object({ record: z.nullable(z.string()), message: z.string() })),
});

export const importTasks = defineOperation({
  input: z.strictObject({
    path: described(filled(4096), "a backlog's file or folder, or the project that holds it"),
    dry_run: optional(z.boolean(), 'report what would be imported, and write nothing'),
    source: optional(
      z.string().check(z.regex(/^[\w.-]{1,60}$/, 'expected up to 60 letters, digits, ".", "-" and "_"')),
      'a name for this backlog, in place of recognising it by its tasks',
    ),
    as: actorName,
  }),
  output: z.object({
    dry_run: z.boolean(),
    imported: z.int(),
    unchanged: z.int(),
    unreadable: z.int(),
    sources: z.array(Report),
  }),
  async run({ path, dry_run = false, source, as }, context) {
    const plans = await importBacklog({
      root: workspaceOrNew(withIndexRoot(context)).root,
      path: resolve(context.cwd, path),
      actor: as ?? context.actor,
      dryRun: dry_run,
      name: source,
      onProgress(step, done, total) {
        const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
        context.report?.({ kind: 'status', text: `${step} ${bar} ${done}/${total}` });
      },
    });
    const sources = plans.map(({ source, added, projects, unchanged, warnings }) => ({
      format: source.format,
      path: source.path,
      projects,
      unchanged,
      skipped: source.skipped,
      tasks: added.map(({ id, task }) => ({ id, original_id: task.id, title: task.title })),
      warnings: [
        ...source.warnings.map((message) => ({ record: null, message })),
        ...added.flatMap(({ task, warnings }) => warnings.map((message) => ({ record: task.id, message }))),
        ...warnings,
      ],
    }));
    return {
      dry_run,
      imported: sources.flatMap(({ tasks }) => tasks).length,
      unchanged: sources.reduce((sum, { unchanged }) => sum + unchanged, 0),
      unreadable: sources.flatMap(({ skipped }) => skipped.filter(({ unreadable }) => unreadable)).length,
      sources,
    };
  },
});
