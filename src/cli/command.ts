import type { InputOf, OperationName, OutputOf } from '../operations/table.ts';

/** How one operation looks on the command line. Its options come from the operation's input: `a_b` is `--a-b`. */
export type CommandSpec<Name extends OperationName = OperationName> = {
  operation: Name;
  /** Input fields taken as arguments, in commander's notation: `<task> [summary] [paths...]`. */
  arguments?: string;
  /** Fields with another flag than their name, in commander's notation: `{ criteria: '--accept <text>' }`. */
  flags?: { [Field in keyof InputOf<Name>]?: string };
  /** Input that this command always passes, and so does not offer. */
  fixed?: Partial<InputOf<Name>>;
  aliases?: string[];
  /** Where the operation's own summary does not fit this command. */
  summary?: string;
  /** Options that only choose how the result is printed, as flag and description. They reach `view`. */
  viewFlags?: Record<string, string>;
  /** The text forms that `--format` chooses among, the default first. `json` is always one more. */
  formats?: string[];
  /** Loads the text form of the result. Without one, the command always prints JSON. */
  view?(): Promise<View<Name>>;
  /** A line for stderr, where what was typed is valid and probably not what was meant. */
  hint?(input: InputOf<Name>): string | false;
  /** What `--json` prints, where that is not the whole result. */
  json?(output: OutputOf<Name>): unknown;
  /** Its JSON is one line, which task-agent's scripts read as such. */
  oneLine?: boolean;
  /** A result that is printed as usual but exits 1. */
  failed?(output: OutputOf<Name>, options: Record<string, unknown>): boolean;
};

export type View<Name extends OperationName> = (output: OutputOf<Name>, options: Record<string, unknown>) => string;

/** Checks a spec against its operation's types, then forgets them so that specs fit in one table. */
export function command<Name extends OperationName>(spec: CommandSpec<Name>): CommandSpec {
  return spec as unknown as CommandSpec;
}

/** Commands by name, under one heading of `--help`. A name of two words is a subcommand: `dep add`. */
export type CommandGroup = { heading: string; commands: Record<string, CommandSpec> };
