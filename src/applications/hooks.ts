import * as z from 'zod/mini';
import type { Application } from './api.ts';
import { type BoundApplication, refusal } from './bound.ts';
import { callHost, conceal } from './host.ts';

const State = z.prefault(z.record(z.string(), z.unknown()), {});
const sentence = z.string().check(z.trim(), z.minLength(1), z.maxLength(2000));
const Delivery = z.object({ delivered: z.boolean(), detail: z.optional(z.string()) });

const ANSWERS = {
  launch_policy: z.object({ memory_limit_bytes: z.nullable(z.int().check(z.positive())) }),
  standard_session: z.object({ command_arguments: z.prefault(z.array(z.string()), []), state: State }),
  standard_run_finished: z.nullish(
    z.object({ state: z.enum(['waiting_for_quota', 'blocked', 'failed']), current_step: sentence, metadata: State }),
  ),
  deliver_event: Delivery,
  recover_transport: z.unknown(),
  completion_problems: z.array(sentence),
  prepare_completion: Delivery,
};

type Hook = keyof typeof ANSWERS;
type RequestOf<Name extends Hook> = Parameters<NonNullable<Application[Name]>>[0];

/** What these give is stored or put on a command line as it is, so it cannot be cleaned, only refused. */
const KEPT_WHOLE: Hook[] = ['standard_session', 'standard_run_finished'];
const SECRET_KEY = /token|secret|password|destination/i;

/** A hook's checked answer, free of the destination. Undefined if the application has no such hook. */
export function callHook<Name extends Hook>(
  application: BoundApplication,
  hook: Name,
  request: RequestOf<Name>,
): z.output<(typeof ANSWERS)[Name]> | undefined {
  if (!application.hooks.includes(hook)) return undefined;
  const { destination } = request;
  const answer = callHost(application, hook, request, ANSWERS[hook]);
  const isKeptWhole = KEPT_WHOLE.includes(hook);
  const screened = JSON.stringify(answer ?? null, (key, value) => {
    const reveals =
      !!destination && [key, value].some((text) => typeof text === 'string' && text.includes(destination));
    if (isKeptWhole && reveals) throw refusal(application, `put the destination in what ${hook} gave. Leave it out.`);
    if (isKeptWhole && SECRET_KEY.test(key))
      throw refusal(
        application,
        `gave the key "${key}" from ${hook}. What is stored may hold no secret: leave it out.`,
      );
    return typeof value === 'string' ? conceal(value, destination) : value;
  });
  return JSON.parse(screened);
}
