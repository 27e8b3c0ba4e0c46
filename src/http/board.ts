import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Hono } from 'hono';
import { etag } from 'hono/etag';
import type { Env } from './site.ts';

/**
 * Only the board's own files may run or load, and no string may become markup but through the sanitiser. Deliverables
 * have no address here: the board gets their bytes as JSON, and shows an image from a `data:` URL, which has no origin.
 */
const POLICY = [
  "default-src 'none'",
  ...['script-src', 'style-src', 'font-src', 'connect-src'].map((kind) => `${kind} 'self'`),
  "img-src 'self' data:",
  ...['base-uri', 'form-action', 'frame-ancestors'].map((kind) => `${kind} 'none'`),
  "require-trusted-types-for 'script'",
  'trusted-types dompurify',
].join('; ');

const FILES: [paths: string[], file: string, type: string][] = [
  [['/', '/overview', '/admin', '/w/*'], 'index.html', 'text/html; charset=utf-8'],
  [['/board/main.js'], 'main.js', 'text/javascript; charset=utf-8'],
  [['/board/main.css'], 'main.css', 'text/css; charset=utf-8'],
  [['/board/text.woff2'], 'text.woff2', 'font/woff2'],
  [['/board/icon.svg'], 'icon.svg', 'image/svg+xml'],
];

/**
 * The board's static files are served here. They need no token, so they must hold no data. Host and Origin have been
 * checked, and every path under /api/ and /mcp has been answered already.
 */
export function addBoard(app: Hono<Env>): void {
  for (const [paths, file, type] of FILES) {
    app.on('GET', paths, etag(), (c) =>
      c.body(readFileSync(join(dirname(import.meta.filename), 'board', file)), 200, {
        'Content-Type': type,
        'Content-Security-Policy': POLICY,
        'Cross-Origin-Opener-Policy': 'same-origin',
        // The page's address can hold the token, which must not reach the browser's cache.
        'Cache-Control': file === 'index.html' ? 'no-store' : 'no-cache',
      }),
    );
  }
}
