import { Argument, type Command, Option } from 'commander';
import * as z from 'zod/mini';
import { TaskgateError } from '../core/errors.ts';
import { flagOf } from '../operations/flags.ts';
import type { CommandSpec } from './command.ts';

type Schema = z.core.$ZodType;

/** What `--help` calls a flag's value, where the last word of its name does not say. */
const PLACEHOLDERS: Record<string, string> = {
  as: 'name',
  assignee: 'name',
  creator: 'name',
  claimed_by: 'name',
  parent: 'task',
  blocked_by: 'task',
  discovered_from: 'task',
  due: 'date',
  due_by: 'date',
  since: 'date',
  until: 'date',
  max_time: 'duration',
  timeout: 'duration',
  memory_limit: 'size',
  repo: 'dir',
  repos: 'dir',
  trips: 'path',
  checks: 'command',
  runner: 'agent',
  reviewer_runner: 'agent',
  assurance_config: 'file',
  after: 'task',
  land: 'how',
  source: 'name',
  packet: 'file',
  base: 'ref',
  search: 'text',
};

/** Declares an operation's input fields on a command, and returns a function that collects what was typed. */
export function declareFields(command: Command, spec: CommandSpec, input: z.ZodMiniObject): () => object {
  const shape: Record<string, Schema> = input.shape;
  const readers = new Map<string, () => unknown>();

  for (const [position, usage] of (spec.arguments?.split(' ') ?? []).entries()) {
    const field = usage.replace(/\W/g, '');
    command.addArgument(new Argument(usage, helpFor(shape[field] as Schema)));
    readers.set(field, () => command.processedArgs[position]);
  }
  for (const [field, schema] of Object.entries(shape)) {
    if (readers.has(field) || field in (spec.fixed ?? {})) continue;
    const flag = (spec.flags as Record<string, string> | undefined)?.[field] ?? flagFor(field, schema);
    const option = new Option(flag, helpFor(schema));
    if (unwrap(schema).type === 'array') option.argParser((value, earlier: string[] = []) => [...earlier, value]);
    command.addOption(option);
    readers.set(field, () => command.getOptionValue(option.attributeName()));
  }

  return () => {
    const typed = [...readers].map(([field, read]) => [field, convert(shape[field] as Schema, read())]);
    return { ...Object.fromEntries(typed.filter(([, value]) => value !== undefined)), ...spec.fixed };
  };
}

/** An operation's error names its input fields. At a terminal they are known by their flags. */
export function inFlagTerms(error: unknown, command: Command, spec: CommandSpec): unknown {
  if (!(error instanceof TaskgateError) || !error.message.startsWith('Invalid input: ')) return error;
  const message = error.message.replace(/(?<=^Invalid input: |; )(\w+)(?:\.\d+)?: /g, (whole, field) => {
    const named = (spec.flags as Record<string, string> | undefined)?.[field] ?? flagOf(field);
    const option = command.options.find(({ long }) => long && named.split(/[ ,]/).includes(long));
    return option ? `${option.flags}: ` : whole;
  });
  return new TaskgateError(error.code, message, error.details);
}

function flagFor(field: string, schema: Schema): string {
  const flag = flagOf(field);
  const { type } = unwrap(schema);
  if (type === 'boolean') return flag;
  return `${flag} <${type === 'number' ? 'n' : (PLACEHOLDERS[field] ?? flag.split('-').at(-1))}>`;
}

function helpFor(schema: Schema): string {
  const definition = unwrap(schema);
  const item = definition.type === 'array' ? unwrap(definition.element) : definition;
  const notes = [
    item.type === 'enum' && Object.values(item.entries).filter(Boolean).join(', '),
    definition.type === 'array' && 'repeatable',
  ];
  const description = z.globalRegistry.get(schema)?.description ?? '';
  return [description, ...notes.map((note) => note && `(${note})`)].filter(Boolean).join(' ');
}

/** Text that is no number is passed on as it is, so that the schema's error shows what was typed. */
function convert(schema: Schema, value: unknown): unknown {
  const definition = unwrap(schema);
  if (definition.type === 'array' && Array.isArray(value))
    return value.map((item) => convert(definition.element, item));
  return definition.type === 'number' && /^-?\d+(\.\d+)?$/.test(String(value)) ? Number(value) : value;
}

function unwrap(schema: Schema): z.core.$ZodTypes['_zod']['def'] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return unwrap(def.innerType);
  return def.type === 'pipe' ? unwrap(def.in._zod.def.type === 'transform' ? def.out : def.in) : def;
}
