import DOMPurify from 'dompurify';
import { Marked } from 'marked';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Past this it is shown as plain text, since some inputs take a Markdown parser quadratic time. */
const MAX_CHARS = 70_000;

const TAGS = 'a p br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong del table thead tbody tr th td';

/** HTML in the text is shown as it was typed, and an image becomes a link, so that reading a task loads nothing. */
const markdown = new Marked({
  walkTokens(token) {
    if (token.type === 'image') token.type = 'link';
  },
  renderer: {
    html: ({ text, block }) => (block ? `<pre>${asText(text)}</pre>` : asText(text)),
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
});

export function Markdown({ text }: { text: string }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => element.current?.replaceChildren(toNodes(text)), [text]);
  return <div class="prose" ref={element} />;
}

export function isWebLink(target: string): boolean {
  return /^https?:\/\//i.test(target);
}

function toNodes(text: string): Node {
  const nodes = DOMPurify.sanitize(toHtml(text), {
    ALLOWED_TAGS: TAGS.split(' '),
    ALLOWED_ATTR: ['href', 'title', 'start'],
    ADD_URI_SAFE_ATTR: ['start'],
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    ALLOWED_URI_REGEXP: /^(https?:\/\/|mailto:)/i,
    RETURN_DOM_FRAGMENT: true,
  });
  if (!nodes) return new Text(text);
  for (const link of nodes.querySelectorAll('a')) Object.assign(link, { target: '_blank', rel: 'noreferrer noopener' });
  for (const item of nodes.querySelectorAll('li')) item.classList.toggle('boxed', /^\s*[☑☐]/.test(item.textContent));
  return nodes;
}

function toHtml(text: string): string {
  try {
    if (text.length <= MAX_CHARS) return markdown.parse(text, { async: false });
  } catch {
    // Nested too deeply for the parser.
  }
  return `<pre>${asText(text)}</pre>`;
}

function asText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
