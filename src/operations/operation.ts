import type * as z from 'zod/mini';
import type { Caller } from '../access/caller.ts';
import type { Hosted } from '../access/workspaces.ts';
import type { Plan } from '../runs/records/launch.ts';
import type { Untouched } from '../tasks/rows.ts';
import type { Location } from '../workspace/workspace.ts';

/** Who is calling, from where, and how to reach them while the operation runs. */
export type Context = Location & {
  /** The name that changes are recorded under. */
  actor: string;
  /** Aborted when the caller stops listening. Work that is already detached goes on. */
  signal?: AbortSignal;
  report?: (progress: Progress) => void;
  /** Where given, a long text goes here as it is made, and not into the result. */
  stream?: (text: string) => void;
  /** Present when the call came through a server. */
  caller?: Caller;
  /** Is shown each plan before anything is started by it, and throws to refuse. */
  vet?: (plan: Plan) => void;
  /** The workspaces that this server was told to serve, beside those that its admins created. */
  listed?: () => Hosted[];
  /** From a server that watches the files, for a listing. */
  untouched?: Untouched;
};

/** `event` is a line worth keeping, and `status` replaces the last status. */
export type Progress = { kind: 'event' | 'status'; text: string };

/**
 * - `read` writes nothing but caches.
 * - `write` changes the backlog.
 * - `execute` starts, or sets, a command on this machine.
 * - `person` is a human's decision, and is never offered to an agent.
 */
export type Access = 'read' | 'write' | 'execute' | 'person';

export type Operation<Input extends z.ZodMiniObject = z.ZodMiniObject, Output extends z.ZodMiniType = z.ZodMiniType> = {
  input: Input;
  output: Output;
  run(input: z.output<Input>, context: Context): z.output<Output> | Promise<z.output<Output>>;
};

/** A row of the table. The handler and its schemas load only when called, which keeps every command's start short. */
export type Entry = {
  summary: string;
  access: Access;
  /** Input fields that raise a call's access to `execute` when they are given. */
  executeFields?: string[];
  /** It is about the server as a whole, and needs no workspace. */
  serverWide?: boolean;
  load(): Promise<Operation>;
};

export function defineOperation<Input extends z.ZodMiniObject, Output extends z.ZodMiniType>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}
