import * as z from 'zod/mini';
import { liveClaim } from '../../tasks/claims.ts';
import { revisionOf } from '../../tasks/history.ts';
import { type Row, toRow } from '../../tasks/rows.ts';
import { stageOf } from '../../tasks/stages.ts';
import { locate, type TaskFile } from '../../tasks/task.ts';

export type Listed = Row & { claim_expires_at?: string };
export type Changed = Listed & { revision: number };

/** Outputs only describe themselves, and building a schema takes time, so these are built when first asked for. */
export const listed = <Extra extends z.core.$ZodShape>(
  extra: () => Extra,
): z.ZodMiniType<Listed & z.output<z.ZodMiniObject<Extra>>> =>
  z.lazy(() => {
    const [text, texts, maybe] = [z.string(), z.array(z.string()), z.nullable(z.string())];
    const optionalText = [
      'stage',
      'uid',
      'request_id',
      'imported_from',
      'type',
      'assignee',
      'owner_type',
      'next_action',
      'due',
      'estimate',
      'claimed_by',
      'claim_expires_at',
      'creator',
      'completed_at',
      'problem',
    ];
    return z.object({
      ...{ path: text, id: z.int(), slug: text, title: text, date: maybe, status: text, status_detail: maybe },
      ...{ projects: texts, trips: texts, priority: text, labels: z.optional(texts) },
      ...{
        blocked_by: z.optional(z.array(z.int())),
        parent: z.optional(z.int()),
        discovered_from: z.optional(z.int()),
      },
      ...Object.fromEntries(optionalText.map((key) => [key, z.optional(text)])),
      ...extra(),
    });
  }) as never;

export const Listed: z.ZodMiniType<Listed> = listed(() => ({})) as never;
export const Changed: z.ZodMiniType<Changed> = listed(() => ({ revision: z.int() }));

/** A row as it stands now: its stage follows its status, and a lapsed claim is no claim. */
export function present(root: string, row: Row): Listed {
  if (!row.stage && !row.claimed_by) return row;
  const { stage: _stored, claimed_by, ...rest } = row;
  const [stage, claim] = [stageOf(row), liveClaim(locate(root, row.slug), claimed_by)];
  return {
    ...rest,
    ...(stage && { stage }),
    ...(claim && { claimed_by: claim.by, claim_expires_at: claim.expires_at }),
  };
}

export function presentFile(file: TaskFile, revision: number = revisionOf(file)): Changed {
  const { task } = file;
  return { ...present(task.root, toRow(task.folder, task, task.problems[0])), revision };
}
