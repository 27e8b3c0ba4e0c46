import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import * as z from 'zod/mini';
import { hasCode } from '../core/errors.ts';
import { parse } from '../core/schema.ts';
import { oneLine } from '../core/text.ts';
import { parseObject } from '../store/lines.ts';
import { type BoundApplication, boundSource, refusal } from './bound.ts';

const TIMEOUT_SECONDS = 30;

/** Serves the bound bytes under the file's own URL. Another file could not be bound with it, so none may be imported. */
const LOADER = `
import { isBuiltin } from 'node:module';
let bound;
export const initialize = (data) => void (bound = data);
export function resolve(specifier, context, next) {
  if (specifier === bound.url) return { url: bound.url, shortCircuit: true };
  if (isBuiltin(specifier)) return next(specifier, context);
  throw new Error("it imports " + specifier + ", and may import only Node's own modules. Bundle it into one file");
}
export const load = (url, context, next) =>
  url === bound.url ? { format: 'module', source: bound.source, shortCircuit: true } : next(url, context);
`;

/** Takes one call on stdin and answers on descriptor 3, so that the application may print what it likes. */
const HOST = `
import { readFileSync, writeFileSync } from 'node:fs';
import { register } from 'node:module';
const { loader, url, source, name, hook, request } = JSON.parse(readFileSync(0, 'utf8'));
let reply;
try {
  register('data:text/javascript,' + encodeURIComponent(loader), { data: { url, source } });
  let application = (await import(url))[name];
  if (application === undefined) throw new Error('it has no export named ' + name);
  if (typeof application === 'function')
    application = /^class\\b/.test(String(application)) ? new application() : await application();
  const hooks = ['launch_policy', 'standard_session', 'standard_run_finished', 'deliver_event', 'recover_transport',
    'completion_problems', 'prepare_completion'].filter((hook) => typeof application[hook] === 'function');
  const { api_version, completion_preparation_evidence_ids: evidence_ids } = application;
  reply = JSON.stringify({ answer: hook ? await application[hook](request) : { api_version, hooks, evidence_ids } });
} catch (error) {
  reply = JSON.stringify({ error: String(error?.message ?? error) });
}
writeFileSync(3, reply);
process.exit();
`;

const Reply = z.object({ answer: z.optional(z.unknown()), error: z.optional(z.string()) });

/** Calls a hook in a process of its own, which can crash or hang and take nothing with it. No hook describes it. */
export function callHost<Schema extends z.ZodMiniType>(
  application: BoundApplication,
  hook: string | undefined,
  request: { destination: string | null },
  schema: Schema,
): z.output<Schema> {
  const source = boundSource(application).toString();
  const call = {
    loader: LOADER,
    url: pathToFileURL(application.path),
    source,
    name: application.export,
    hook,
    request,
  };
  const { output, error, stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', HOST], {
    cwd: '/',
    input: JSON.stringify(call),
    encoding: 'utf8',
    stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_SECONDS * 1000,
    killSignal: 'SIGKILL',
  });
  const reply = Reply.safeParse(parseObject(output?.[3] ?? '')).data;
  const doing = hook ? `in ${hook}` : 'to load';
  if (reply && reply.error === undefined)
    return parse(schema, reply.answer, `The application ${application.path} failed ${doing}`, 'application_refused');
  const silence = hasCode(error, 'ETIMEDOUT') ? `no answer in ${TIMEOUT_SECONDS} seconds` : stderr || 'no answer';
  throw refusal(application, `failed ${doing}: ${oneLine(conceal(reply?.error ?? silence, request.destination), 500)}`);
}

/** Errors often quote the address that failed, and they are stored. */
export function conceal(text: string, destination: string | null): string {
  return destination ? text.replaceAll(destination, '<destination>') : text;
}
