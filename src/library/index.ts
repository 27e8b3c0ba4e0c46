/// <reference types="node" preserve="true" />

import { asTaskgateError } from '../core/errors.ts';
import type { Context } from '../operations/operation.ts';
import { callOperation, type InputOf, type OperationName, type OutputOf, operations } from '../operations/table.ts';
import { actorIn } from '../workspace/actor.ts';

export type * from '../applications/api.ts';
export { type ErrorCode, TaskgateError } from '../core/errors.ts';
export { type InputOf, type OperationName, type OutputOf, operations };

/** Whatever is left out is as the command line would have it. */
export type Options = Partial<Context>;

export type Taskgate = {
  [Name in OperationName]: (input: InputOf<Name>, options?: Options) => Promise<OutputOf<Name>>;
};

/** Every operation as a method. Each parses its input, and rejects with a `TaskgateError`. */
export function taskgate(defaults: Options = {}): Taskgate {
  const method = (name: OperationName) => async (input: unknown, options?: Options) => {
    const { env = process.env, ...given } = { ...defaults, ...options };
    try {
      return await callOperation(name, input ?? {}, { cwd: process.cwd(), actor: actorIn(env), env, ...given });
    } catch (error) {
      throw asTaskgateError(error);
    }
  };
  return Object.fromEntries(Object.keys(operations).map((name) => [name, method(name as OperationName)])) as Taskgate;
}
