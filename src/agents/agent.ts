import * as z from 'zod/mini';
import type { Repository } from '../git/repository.ts';
import type { Confinement } from '../sandbox/confinement.ts';

/** One agent CLI: how to start it and how to read it. It starts no run itself, and knows nothing of tasks. */
export type Agent = {
  name: string;
  kind: AgentKind;
  /** Agents of one family do not count as independent of each other. */
  family: string;
  canReview: boolean;
  /** What to type when its login fails. */
  loginCommand?: string;
  /** Why it cannot run here, and what to install; undefined if it can. */
  missing(): string | undefined;
  /** Why it cannot be confined here, and what to install; undefined if it can. */
  sandboxProblem(): string | undefined;
  /** May write helper files into `request.runDir`. The caller sends the prompt on stdin. */
  invocation(request: AgentRequest): Invocation;
  reader(request: Pick<AgentRequest, 'session' | 'runDir'>): StreamReader;
  /** Removes what the run's sandbox left behind, and restores the git names that it could not guard. Called after every run, maybe twice. */
  cleanUp?(request: Pick<AgentRequest, 'runDir'>): void;
};

/** Says how a run's stream is read, so a finished run needs no settings. */
export const AgentKind = z.enum(['codex', 'claude', 'cursor', 'command']);
export type AgentKind = z.output<typeof AgentKind>;

export type Role = 'author' | 'reviewer' | 'auditor' | 'planner';

export type AgentRequest = {
  role: Role;
  /** It starts in the first; with none, in its notebook. */
  repositories: Repository[];
  notebook: string;
  /** This run's own folder, which the agent can read and cannot write. It holds `prompt.md`. */
  runDir: string;
  /** Undefined when the user chose to run it unconfined. */
  confinement: Confinement | undefined;
  model?: string | undefined;
  /** The session to resume. */
  session?: Session | undefined;
  /** JSON Schema of the answer, for a role that must give one. */
  answerSchema?: object | undefined;
  /** The money left for this run, for a CLI that can stop itself there. */
  maxCostUsd?: number | undefined;
  /** The whole environment to start from. */
  env: NodeJS.ProcessEnv;
};

export type Invocation = { argv: string[]; cwd: string; env: NodeJS.ProcessEnv };

/** Input counts cached tokens too. A figure is null where the vendor reports none. */
export const Usage = z.object({
  input_tokens: z.nullable(z.number()),
  output_tokens: z.nullable(z.number()),
  cost_usd: z.nullable(z.number()),
});
export type Usage = z.output<typeof Usage>;

/** `totals` covers the session's earlier runs, because vendors report some figures cumulatively on resume. */
export const Session = z.object({ id: z.string(), totals: Usage });
export type Session = z.output<typeof Session>;

export const Failure = z.lazy(() =>
  z.object({
    kind: z.enum(['quota', 'login', 'transient', 'session_lost', 'sandbox', 'budget', 'error']),
    message: z.string(),
    /** When a spent quota resets, in epoch seconds. */
    resets_at: z.optional(z.number()),
  }),
);
export type Failure = z.output<typeof Failure>;

/** Something for a person to read. `command` is a shell command, `tool` any other tool call, `output` its result. */
export type Activity = { kind: 'text' | 'command' | 'tool' | 'output' | 'warning'; text: string };

/** Folds a run's stdout, line by line, in bounded memory. Reading the same lines again gives the same result. */
export type StreamReader = {
  read(line: string): Activity[];
  /** What is known so far. Asked about once a second. */
  progress(): {
    session: Session | undefined;
    /** Of this run alone. */
    usage: Usage;
    /** It has given its final event, and should now exit. */
    answered: boolean;
    /** Certain already, although the CLI may go on retrying: the caller ends the run. */
    failure?: Failure | undefined;
  };
  /** Once the process has gone. `exitCode` is null if it was killed. `stderr` is the tail. */
  conclude(end: { exitCode: number | null; stderr: string }): Conclusion;
};

/** `answer` is the structured answer as given, unchecked; undefined if there was none. `text` is the last message. */
export type Conclusion = { ok: true; text: string; answer: unknown } | { ok: false; failure: Failure };
