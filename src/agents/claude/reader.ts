import { oneLine } from '../../core/text.ts';
import type { Activity, AgentRequest, Failure, StreamReader, Usage } from '../agent.ts';
import { activity, endedEarly, NO_USAGE, parseEvent, sandboxWatch, since } from '../stream.ts';
import { type Block, ClaudeEvent, type Result } from './events.ts';
import { claudeFailure, type Signs } from './failure.ts';
import { tokenMeter } from './meter.ts';
import { shellBypassed } from './shell.ts';

export function claudeReader({ session, runDir }: Pick<AgentRequest, 'session' | 'runDir'>): StreamReader {
  const sandbox = sandboxWatch();
  const meter = tokenMeter();
  const commands = new Set<string>();
  const signs: Signs = {};
  let sessionId = session?.id;
  let result: Result | undefined;
  let refusedLogin: Failure | undefined;
  let unconfined: Failure | undefined;

  function readBlock(block: Block): Activity[] {
    switch (block?.type) {
      case 'text':
        return activity(signs.apiError ? 'warning' : 'text', block.text);
      case 'tool_use': {
        const { command, file_path, pattern, url, query } = block.input;
        if (block.name !== 'Bash' || typeof command !== 'string') {
          const subject = file_path ?? pattern ?? url ?? query ?? JSON.stringify(block.input);
          return activity('tool', oneLine(`${block.name} ${subject}`, 400));
        }
        commands.add(block.id);
        return activity('command', command);
      }
      case 'tool_result': {
        const { content = '' } = block;
        const output = typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n');
        if (commands.delete(block.tool_use_id)) {
          sandbox.saw(!block.is_error, output);
          if (!block.is_error) unconfined ??= shellBypassed(runDir);
        }
        return activity('output', output);
      }
      case undefined:
        return [];
    }
  }

  return {
    read(line) {
      const event = parseEvent(ClaudeEvent, line);
      switch (event?.type) {
        case 'system':
          if (event.subtype === 'init') sessionId = event.session_id;
          if (event.subtype !== 'api_retry') return [];
          // One refusal may be an expired token, which the retry renews.
          if (event.error === 'authentication_failed' && (event.attempt ?? 0) > 1) {
            refusedLogin = { kind: 'login', message: `Claude Code's login was refused (${event.error_status}).` };
          }
          return activity('warning', `Retrying after ${event.error} (${event.error_status ?? 'no response'})`);
        case 'assistant':
          signs.apiError = event.error;
          if (!event.error) refusedLogin = undefined;
          meter.saw(event.message.usage ?? {}, event.message.id);
          return event.message.content.flatMap(readBlock);
        case 'user':
          return event.message.content.filter((block) => block?.type === 'tool_result').flatMap(readBlock);
        case 'stream_event':
          if (event.event.type === 'message_delta') meter.saw(event.event.usage);
          else meter.saw(event.event.message.usage, event.event.message.id);
          return [];
        case 'rate_limit_event':
          signs.spent = event.rate_limit_info.status === 'rejected' ? event.rate_limit_info : undefined;
          return [];
        case 'result':
          result = event;
          return [];
        case undefined:
          return [];
      }
    },
    progress() {
      const earlier = session?.totals ?? NO_USAGE;
      const { input, output } = meter.total(result?.usage);
      // The cost is the whole session's, and comes only at the end. Tokens are this run's.
      const cost = result?.total_cost_usd;
      const usage: Usage = {
        input_tokens: input,
        output_tokens: output,
        cost_usd: cost === undefined ? null : Number(since(earlier.cost_usd, cost).toFixed(9)),
      };
      const totals: Usage = {
        input_tokens: (earlier.input_tokens ?? 0) + input,
        output_tokens: (earlier.output_tokens ?? 0) + output,
        cost_usd: cost ?? earlier.cost_usd,
      };
      return {
        session: sessionId ? { id: sessionId, totals } : undefined,
        usage,
        answered: result !== undefined,
        failure: unconfined ?? refusedLogin,
      };
    },
    conclude(end) {
      if (unconfined) return { ok: false, failure: unconfined };
      if (result?.is_error) return { ok: false, failure: claudeFailure(result, signs) };
      if (result) return sandbox.verdict() ?? { ok: true, text: result.result ?? '', answer: result.structured_output };
      if (refusedLogin) return { ok: false, failure: refusedLogin };
      return endedEarly('Claude Code', end);
    },
  };
}
