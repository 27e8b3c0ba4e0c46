import * as z from 'zod/mini';
import { findHolder, workspaceOf } from '../../admission/holder.ts';
import { readHolds } from '../../admission/ledger.ts';
import { remedyFor } from '../../admission/remedy.ts';
import { standingOf } from '../../admission/standing.ts';
import { asTaskgateError } from '../../core/errors.ts';
import { findRepository, mainCheckout, type Repository } from '../../git/repository.ts';
import { ifUnfinished } from '../../runs/records/launch.ts';
import { RUNNER_FILE } from '../../runs/records/paths.ts';
import { readLaunch } from '../../runs/records/runner-file.ts';
import { isOpen } from '../../tasks/fields.ts';
import { locate } from '../../tasks/task.ts';
import { defineOperation } from '../operation.ts';
import { fileCache } from './file-cache.ts';
import { Column, surveyOf } from './survey.ts';

const named = { id: z.number(), title: z.string() };

const Held = z.object({
  holds: z.array(
    z.object({
      ...named,
      workspace: z.string(),
      since: z.string(),
      standing: z.enum(['writing', 'out_of_sight', 'claimed', 'unreviewed']),
      what_frees_it: z.string(),
    }),
  ),
  /** Its ledger cannot be read, so it may be held. */
  problem: z.nullable(z.string()),
});

const Listed = z.extend(Held, {
  path: z.string(),
  /** Unfinished tasks in private checkouts of it. They hold it only while they land. */
  isolated: z.array(z.object({ ...named, column: Column })),
});

const launches = fileCache<{ paths: string[]; isolated: boolean }>();

export const repositories = defineOperation({
  input: z.strictObject({}),
  output: z.array(Listed),
  run(_input, context) {
    const { root, rows, columnOf } = surveyOf(context);
    // Every task counts, whatever its status, since a hand-edited `completed` releases nothing.
    const used = rows.flatMap((row) => {
      const use = launches(`${root}/${row.path}/${RUNNER_FILE}`, () => useOf(root, row.slug));
      return use ? { row, ...use } : [];
    });
    const paths = new Set([root, ...used.flatMap(({ paths }) => paths)]);
    const found = [...paths].flatMap((path) => findRepository(path) ?? []);
    return [...new Map(found.map((each) => [each.common_dir, each])).values()].map((repository) => ({
      path: mainCheckout(repository),
      ...holdsOn(repository, root),
      isolated: used
        .filter(({ row, isolated }) => isolated && isOpen(row.status))
        .filter(({ paths }) => paths.some((path) => findRepository(path)?.common_dir === repository.common_dir))
        .map(({ row }) => ({ id: row.id, title: row.title, column: columnOf(row) })),
    }));
  },
});

function useOf(root: string, folder: string): { paths: string[]; isolated: boolean } {
  const launch = readLaunch(locate(root, folder));
  const origin = launch?.plan.isolation?.origin;
  return {
    paths: (origin ? [origin] : (launch?.plan.repositories ?? [])).map(({ worktree }) => worktree),
    isolated: Boolean(origin && ifUnfinished(launch)),
  };
}

function holdsOn(repository: Repository, root: string): z.output<typeof Held> {
  try {
    const holds = readHolds(repository).flatMap((hold) => {
      const standing = standingOf(hold, repository);
      if (standing.kind === 'lapsed') return [];
      const { id, title } = findHolder(hold.holder, repository) ?? hold.holder;
      const workspace = workspaceOf(hold.holder, repository);
      const isUnseen = standing.kind === 'writing' && standing.liveness === 'unknown';
      const what_frees_it = remedyFor(hold, standing, { root }, repository);
      const kind = isUnseen ? ('out_of_sight' as const) : standing.kind;
      return { id, title, workspace, since: hold.since, standing: kind, what_frees_it };
    });
    return { holds, problem: null };
  } catch (error) {
    return { holds: [], problem: asTaskgateError(error).message };
  }
}
