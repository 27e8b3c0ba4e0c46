import type * as z from 'zod/mini';
import { oneLine } from '../core/text.ts';
import { parseObject } from '../store/lines.ts';
import type { Activity, Conclusion, Failure, StreamReader, Usage } from './agent.ts';

export type End = Parameters<StreamReader['conclude']>[0];

export const NO_USAGE: Usage = { input_tokens: null, output_tokens: null, cost_usd: null };

/** Undefined for a line that is torn, or of a kind that we do not read. */
export function parseEvent<Schema extends z.ZodMiniType>(schema: Schema, line: string): z.output<Schema> | undefined {
  return schema.safeParse(parseObject(line)).data;
}

export function activity(kind: Activity['kind'], text: string | null | undefined): Activity[] {
  return text?.trim() ? [{ kind, text: text.trimEnd() }] : [];
}

export function failed(kind: Failure['kind'], message: string): Conclusion {
  return { ok: false, failure: { kind, message: oneLine(message, 600) } };
}

/** For a process that went without a final event. */
export function endedEarly(name: string, { exitCode, stderr }: End): Conclusion {
  const how = exitCode === null ? 'was killed' : `exited with status ${exitCode}`;
  const said = stderr.trim().slice(-400);
  return failed('error', `${name} ${how} before it finished${said ? `: ${said}` : '.'}`);
}

/** A run's share of a figure that is reported for the whole session. A lower total means that the count began anew. */
export function since(earlier: number | null | undefined, total: number): number {
  return total >= (earlier ?? 0) ? total - (earlier ?? 0) : total;
}

/** Both CLIs report success when the sandbox let no command start, so the commands' own results are counted. */
export function sandboxWatch(): { saw(succeeded: boolean, output: string): void; verdict(): Conclusion | undefined } {
  let refusal: string | undefined;
  let anyStarted = false;
  return {
    saw(succeeded, output) {
      const line = succeeded ? undefined : /^(?:bwrap|sandbox-exec): (?!execvp).*/m.exec(output.slice(0, 600))?.[0];
      refusal ??= line;
      anyStarted ||= !line;
    },
    verdict: () =>
      refusal && !anyStarted
        ? failed('sandbox', `The sandbox let no command start (${refusal}). Run \`taskgate doctor\` for the fix.`)
        : undefined,
  };
}
