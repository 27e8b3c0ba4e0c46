import type parseDiff from 'parse-diff';
import { Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Tag } from '../ui/marks.tsx';
import type { Changes } from './diff.tsx';
import { Finding } from './reviews.tsx';

type Props = { file: parseDiff.File & { cut: boolean }; findings: Changes['findings']; open: boolean };

export function DiffFile({ file, findings, open }: Props): VNode {
  const [isOpen, setOpen] = useState(open);
  const isRenamed = !file.new && !file.deleted && file.from !== file.to;
  return (
    <details class="panel" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="mono">{isRenamed ? `${file.from} → ${file.to}` : pathOf(file)}</span>
        {file.new && <Tag tone="done">New</Tag>}
        {file.deleted && <Tag tone="bad">Deleted</Tag>}
        {file.oldMode && file.newMode && file.oldMode !== file.newMode && <Tag>Mode {file.newMode}</Tag>}
        <span class="end mono">
          {file.cut ? (
            'Large'
          ) : (
            <>
              <ins>+{file.additions}</ins> <del>−{file.deletions}</del>
            </>
          )}
        </span>
      </summary>
      {isOpen && <Lines file={file} findings={findings} />}
    </details>
  );
}

export function pathOf({ from, to, deleted }: parseDiff.File): string {
  return (deleted ? from : to) ?? '';
}

function Lines({ file, findings }: Omit<Props, 'open'>): VNode {
  const shown = new Set(file.chunks.flatMap(({ changes }) => changes.map((change) => numbersOf(change)[1])));
  const atLine = findings.filter(({ line, moved }) => line !== null && !moved && shown.has(line));
  return (
    <div class="lines">
      {findings.map(
        (each) =>
          !atLine.includes(each) && (
            <Finding key={each.id} finding={each} note={each.moved && 'About an earlier version of this file'} />
          ),
      )}
      {file.chunks.map(({ content, changes }) => (
        <Fragment key={content}>
          <div class="hunk">{content}</div>
          {changes.map((change, index) => {
            const [before, after] = numbersOf(change);
            return (
              <Fragment key={index}>
                <div class={`code ${change.type}`}>
                  <i>{before}</i>
                  <i>{after}</i>
                  <span>{revealed(change.content)}</span>
                </div>
                {atLine.map((each) => each.line === after && <Finding key={each.id} finding={each} />)}
              </Fragment>
            );
          })}
        </Fragment>
      ))}
      {file.cut && <p class="none">The rest of this file's change is too large to show.</p>}
      {!file.cut && file.chunks.length === 0 && <p class="none">No text to show: it is binary, empty or only moved.</p>}
    </div>
  );
}

function numbersOf(change: parseDiff.Change): [before?: number, after?: number] {
  if (change.content.startsWith('\\')) return [];
  if (change.type === 'normal') return [change.ln1, change.ln2];
  return change.type === 'add' ? [undefined, change.ln] : [change.ln];
}

/** A direction override makes code read differently from how it runs. */
function revealed(text: string): string {
  return text.replace(
    /\p{Bidi_Control}/gu,
    (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}
