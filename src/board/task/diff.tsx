import parseDiff from 'parse-diff';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { plural } from '../../core/text.ts';
import type { OutputOf } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { Empty, Loaded } from '../ui/parts.tsx';
import { baseName } from '../ui/words.ts';
import { DiffFile, pathOf } from './diff-file.tsx';
import type { TaskView } from './page.tsx';
import { Finding } from './reviews.tsx';
import { runHint } from './run-hint.ts';

export type Changes = OutputOf<'board_diff'>;

/** Later files start folded once this many lines are on the page. */
const OPEN_LINES = 1500;

export function Diff({ workspace, task, card, runs, rounds, receipt }: TaskView): VNode {
  const version = [runs.at(-1)?.tree, runs.length, rounds.length, receipt?.receipt_id, task.status].join();
  const query = useQuery(workspace, 'board_diff', { task: task.id }, { version });
  const isWriting = runs.at(-1)?.kind === 'author' && runs.at(-1)?.result === 'running';
  return (
    <Loaded query={query}>
      {(changes) =>
        changes.repositories.some(({ files, stored }) => files.length > 0 || !stored) ? (
          <>
            {isWriting && <p class="callout">The author is at work. This is what it had when its turn began.</p>}
            <Repositories {...changes} />
          </>
        ) : (
          <Empty title="No change yet" command={runHint(card)}>
            The diff appears when an author has changed a file and finished its turn.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Repositories({ repositories, findings }: Changes): VNode {
  const parsed = useMemo(
    () =>
      repositories.map((repository) => ({
        ...repository,
        files: repository.files.flatMap(({ patch, cut }) => parseDiff(patch).map((file) => ({ ...file, cut }))),
      })),
    [repositories],
  );
  const findingsOn = (root: string, file: parseDiff.File): Changes['findings'] =>
    findings.filter((each) =>
      ['', './', `${root}/`, `${baseName(root)}/`].some((top) => each.file === top + pathOf(file)),
    );
  const placed = parsed.flatMap(({ path, files }) => files.flatMap((file) => findingsOn(path, file)));
  let lines = 0;

  return (
    <>
      {findings.map((each) => !placed.includes(each) && <Finding key={each.id} finding={each} />)}
      {parsed.map(({ path, files, stored, truncated, from, to }) => (
        <section key={path} class="diff" aria-label={`Changes in ${baseName(path)}`}>
          <p class="muted">
            {stored ? `${plural(files.length, 'file')} changed in ` : 'Git no longer has this change to '}
            <span title={path}>{baseName(path)}</span>
          </p>
          {files.map((file) => {
            const own = findingsOn(path, file);
            lines += file.additions + file.deletions;
            return (
              <DiffFile key={pathOf(file)} file={file} findings={own} open={lines < OPEN_LINES || own.length > 0} />
            );
          })}
          {truncated && (
            <p class="callout">
              More files changed than are shown. For them all: <code>{`git diff ${from} ${to}`}</code>
            </p>
          )}
        </section>
      ))}
    </>
  );
}
