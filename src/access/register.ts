import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { readJson } from '../store/read.ts';
import { updateFile } from '../store/update.ts';
import { jsonText, makeDirectory } from '../store/write.ts';
import { versionOf } from '../workspace/cache.ts';

/** A JSON file of named records. A damaged one is an error, since reading it as empty would open what it guards. */
export class Register<Record> {
  readonly #schema: z.ZodMiniType<{ [name: string]: Record }>;
  readonly #seen = new Map<string, { version: number; records: ReadonlyMap<string, Record> }>();

  constructor(record: z.ZodMiniType<Record>) {
    this.#schema = z.record(z.string(), record);
  }

  /** Costs one `stat` while the file is unchanged, so a server can ask on every request. */
  read(path: string): ReadonlyMap<string, Record> {
    const version = versionOf(path);
    const seen = this.#seen.get(path);
    if (seen?.version === version) return seen.records;
    const records = this.#load(path);
    this.#seen.set(path, { version, records });
    return records;
  }

  /** `change` is asked again after a lost race, and throws to refuse. */
  async update<Result>(path: string, change: (records: Map<string, Record>) => Result): Promise<Result> {
    let result: Result | undefined;
    makeDirectory(dirname(path));
    await updateFile(path, () => {
      const records = this.#load(path);
      result = change(records);
      return jsonText(Object.fromEntries(records));
    });
    return result as Result;
  }

  #load(path: string): Map<string, Record> {
    return new Map(Object.entries(readJson(path, this.#schema) ?? {}));
  }
}
