import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { asTaskgateError, type ErrorCode, type ErrorKind } from '../core/errors.ts';
import type { Exchange } from './site.ts';

const BY_KIND: Record<ErrorKind, ContentfulStatusCode> = {
  invalid: 400,
  missing: 404,
  conflict: 409,
  refused: 422,
  failed: 500,
};

const BY_CODE: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  unauthorized: 401,
  forbidden: 403,
  person_required: 403,
  invalid_token: 403,
  not_trusted: 403,
  too_large: 413,
  rate_limited: 429,
  disk_full: 507,
};

export function errorResponse(thrown: unknown, c: Exchange): Response {
  const error = asTaskgateError(thrown);
  if (error.code === 'internal_error') console.error(error.message);
  if (error.code === 'unauthorized') c.header('WWW-Authenticate', 'Bearer');
  if (error.code === 'rate_limited') c.header('Retry-After', '1');
  return c.json(error.toJSON(), BY_CODE[error.code] ?? BY_KIND[error.kind]);
}
