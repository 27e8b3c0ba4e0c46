import type * as z from 'zod/mini';
import { parse } from '../core/schema.ts';
import { backlogOperations } from './backlog/table.ts';
import { boardOperations } from './board/table.ts';
import { doctorOperations } from './doctor/table.ts';
import { drainOperations } from './drain/table.ts';
import { healthOperations } from './health/table.ts';
import { hostingOperations } from './hosting/table.ts';
import type { Context, Operation } from './operation.ts';
import { projectOperations } from './projects/table.ts';
import { queryOperations } from './queries/table.ts';
import { runOperations } from './runs/table.ts';
import { transferOperations } from './transfer/table.ts';
import { workspaceOperations } from './workspace/table.ts';

/** Everything Taskgate can do. Each interface translates its protocol to these, and holds no rule of its own. */
export const operations = {
  ...runOperations,
  ...drainOperations,
  ...queryOperations,
  ...workspaceOperations,
  ...doctorOperations,
  ...healthOperations,
  ...backlogOperations,
  ...projectOperations,
  ...transferOperations,
  ...hostingOperations,
  ...boardOperations,
};

export type OperationName = keyof typeof operations;
type Loaded<Name extends OperationName> = Awaited<ReturnType<(typeof operations)[Name]['load']>>;
export type InputOf<Name extends OperationName> = z.input<Loaded<Name>['input']>;
export type OutputOf<Name extends OperationName> = z.output<Loaded<Name>['output']>;

/** The one door to the handlers: outside input is parsed here and nowhere else. */
export async function callOperation<Name extends OperationName>(
  name: Name,
  input: unknown,
  context: Context,
): Promise<OutputOf<Name>> {
  const operation = await loadOperation(name);
  return (await operation.run(parse(operation.input, input, 'Invalid input'), context)) as OutputOf<Name>;
}

const loaded = new Map<OperationName, Promise<Operation>>();

export function loadOperation(name: OperationName): Promise<Operation> {
  const operation = loaded.get(name) ?? operations[name].load();
  loaded.set(name, operation);
  return operation;
}
