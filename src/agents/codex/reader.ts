import { parseObject } from '../../store/lines.ts';
import type { Activity, AgentRequest, Failure, StreamReader, Usage } from '../agent.ts';
import { readNotes } from '../launch.ts';
import { activity, endedEarly, failed, NO_USAGE, parseEvent, sandboxWatch, since } from '../stream.ts';
import { CodexEvent, type Item, type Tokens, unwrapShell } from './events.ts';
import { codexFailure } from './failure.ts';
import { findRollout, readRollout, sandboxRefusal } from './rollout.ts';

export function codexReader({ session, runDir }: Pick<AgentRequest, 'session' | 'runDir'>): StreamReader {
  const sandbox = sandboxWatch();
  const running = new Set<string>();
  let threadId: string | undefined;
  let rollout: string | undefined;
  /** Of the whole thread, earlier runs included. */
  let tokens: Tokens | undefined;
  let text = '';
  let completed = false;
  let failure: Failure | undefined;
  let refusedLogins = 0;

  function readItem(item: Item, done: boolean): Activity[] {
    if (item.type === 'command_execution') {
      const command = running.delete(item.id) ? [] : activity('command', unwrapShell(item.command));
      if (done) sandbox.saw(item.exit_code === 0, item.aggregated_output);
      else running.add(item.id);
      const status = item.exit_code ? `Exit code ${item.exit_code}\n` : '';
      return [...command, ...activity('output', status + item.aggregated_output)];
    }
    if (!done) return [];
    switch (item.type) {
      case 'agent_message':
        text = item.text;
        return activity('text', text);
      case 'file_change': {
        const changes = item.changes.map(({ kind, path }) => `${kind} ${path}`).join(', ');
        return activity('tool', `apply_patch ${changes}${item.status === 'failed' ? ' (failed)' : ''}`);
      }
      case 'mcp_tool_call':
        return activity('tool', `${item.server}.${item.tool}`);
      case 'web_search':
        return activity('tool', `web_search ${item.query}`);
      case 'error':
        return activity('warning', item.message);
    }
  }

  function recorded<T>(read: (path: string) => T): T | undefined {
    const codexHome = rollout ? undefined : readNotes(runDir)?.state;
    if (codexHome && threadId) rollout = findRollout(codexHome, threadId);
    return rollout ? read(rollout) : undefined;
  }

  return {
    read(line) {
      const event = parseEvent(CodexEvent, line);
      switch (event?.type) {
        case 'thread.started':
          threadId = event.thread_id;
          // Given an id that is no UUID, Codex starts a new thread and says nothing.
          if (session && session.id !== threadId) {
            failure = { kind: 'session_lost', message: `Codex has no session ${session.id}.` };
          }
          return [];
        case 'item.started':
        case 'item.completed':
          refusedLogins = 0;
          if (failure?.kind === 'login') failure = undefined;
          return readItem(event.item, event.type === 'item.completed');
        case 'error': {
          // One refusal may be an expired token, which the retry renews.
          const seen = codexFailure(event.message.replace(/^Reconnecting\S* \S+ \((.*)\)$/s, '$1'));
          if (seen.kind === 'login' && ++refusedLogins > 1) failure = seen;
          return activity('warning', event.message);
        }
        case 'turn.failed':
          failure = codexFailure(event.error.message);
          return [];
        case 'turn.completed':
          completed = true;
          tokens = event.usage ?? tokens;
          return [];
        case undefined:
          return [];
      }
    },
    progress() {
      if (!completed) tokens = recorded(readRollout)?.tokens ?? tokens;
      const earlier = session?.totals ?? NO_USAGE;
      const usage: Usage = tokens
        ? {
            input_tokens: since(earlier.input_tokens, tokens.input_tokens),
            output_tokens: since(earlier.output_tokens, tokens.output_tokens),
            cost_usd: null,
          }
        : NO_USAGE;
      const certain = failure?.kind === 'login' || failure?.kind === 'session_lost' ? failure : undefined;
      return {
        session: threadId ? { id: threadId, totals: { ...earlier, ...tokens } } : session,
        usage,
        answered: completed || (failure !== undefined && !certain),
        failure: certain,
      };
    },
    conclude(end) {
      const resets_at = failure?.kind === 'quota' ? recorded(readRollout)?.resetsAt : undefined;
      if (failure) return { ok: false, failure: resets_at ? { ...failure, resets_at } : failure };
      const refusal = recorded(sandboxRefusal);
      if (refusal) sandbox.saw(false, refusal);
      if (completed) return sandbox.verdict() ?? { ok: true, text, answer: parseObject(text) };
      if (session && !threadId && /no rollout found|thread not found|no saved session/i.test(end.stderr)) {
        return failed('session_lost', `Codex has no session ${session.id}.`);
      }
      return endedEarly('Codex', end);
    },
  };
}
