import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../data/api.ts';
import { useQuery } from '../data/query.ts';
import { ActionButton } from '../ui/form.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Empty, Loaded } from '../ui/parts.tsx';
import { size } from '../ui/words.ts';
import type { TaskView } from './page.tsx';

// A deliverable is never given to the browser as a document: markup is shown as source, and a download has no type.

const PREVIEW_BYTES = { text: 512 * 1024, image: 8 * 1024 * 1024 };

type Deliverable = { workspace: string; task: number; name: string; bytes: number };

export function Files({ workspace, task, deliverables, documents, runs }: TaskView): VNode {
  if (deliverables.length + documents.length === 0)
    return <Empty title="No files yet">An author's plan, findings and deliverables appear here.</Empty>;
  return (
    <>
      {deliverables.length > 0 && <h2>Deliverables</h2>}
      {deliverables.map((each) => {
        const file = { ...each, workspace, task: task.id };
        return (
          <Folded key={each.name} name={each.name} note={size(each.bytes)}>
            <Preview {...file} version={`${each.bytes} ${runs.length}`} />
            <ActionButton label="Download" act={() => download(file)} />
          </Folded>
        );
      })}
      {documents.length > 0 && <h2>Working notes</h2>}
      {documents.map(({ name, text, whole }) => (
        <Folded key={name} name={name} note={whole ? '' : 'Only its end'}>
          <Markdown text={text} />
        </Folded>
      ))}
    </>
  );
}

function Folded({ name, note, children }: { name: string; note: string; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="panel" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <bdi class="mono">{name}</bdi>
        <span class="end muted">{note}</span>
      </summary>
      {isOpen && <div class="preview">{children}</div>}
    </details>
  );
}

function Preview(props: Deliverable & { version: string }): VNode {
  const kind = /\.(png|jpe?g|gif|webp|avif|svg)$/i.exec(props.name)?.[1]?.toLowerCase();
  if (props.bytes > PREVIEW_BYTES[kind ? 'image' : 'text']) return <p class="muted">It is too large to show here.</p>;
  return <Content {...props} image={kind && `image/${kind === 'svg' ? 'svg+xml' : kind}`} />;
}

function Content(props: Deliverable & { version: string; image: string | undefined }): VNode {
  const { workspace, task, name, version, image } = props;
  return (
    <Loaded query={useQuery(workspace, 'board_deliverable', { task, name }, { version })}>
      {({ base64 }) => {
        if (image) return <img src={`data:${image};base64,${base64}`} alt={name} />;
        const text = new TextDecoder().decode(bytesOf(base64));
        if (text.includes('\0')) return <p class="muted">It is not text.</p>;
        return /\.(md|markdown)$/i.test(name) ? <Markdown text={text} /> : <pre>{text}</pre>;
      }}
    </Loaded>
  );
}

async function download({ workspace, task, name }: Deliverable): Promise<void> {
  const { base64 } = await call(workspace, 'board_deliverable', { task, name });
  const href = URL.createObjectURL(new Blob([bytesOf(base64)], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_zero, index) => text.charCodeAt(index));
}
