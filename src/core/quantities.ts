import * as z from 'zod/mini';

/** A positive number with an optional unit. Zero and negatives are refused, so that a typo never means "no limit". */
function quantity(units: Record<string, number>, expected: string): z.ZodMiniType<number, string | number> {
  const convert = (value: string | number): number => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(String(value).trim().toLowerCase()) ?? [];
    return Number(amount) * (units[unit] ?? Number.NaN);
  };
  return z.pipe(
    z.union([z.string(), z.number()], { error: `expected ${expected}` }).check(
      z.refine((value) => convert(value) > 0, {
        error: ({ input }) => `expected ${expected}, not ${JSON.stringify(input)}`,
      }),
    ),
    z.transform(convert),
  );
}

/** In seconds. The unit is required: a bare 15 could mean seconds or minutes. */
export const duration = (): z.ZodMiniType<number, string | number> =>
  quantity({ ms: 0.001, s: 1, sec: 1, m: 60, min: 60, h: 3600, d: 86_400 }, 'a duration such as 90s, 15m or 4h');

export const count = (): z.ZodMiniType<number, string | number> =>
  quantity({ '': 1, k: 1e3, m: 1e6 }, 'a positive number such as 200, 500k or 2M');

export const dollars = (): z.ZodMiniType<number, string | number> =>
  quantity({ '': 1 }, 'a positive amount such as 5 or 0.50');

export const bytes = (): z.ZodMiniType<number, string | number> =>
  quantity(
    Object.fromEntries(
      ['', 'k', 'm', 'g', 't'].flatMap((prefix, power) => ['', 'b', 'ib'].map((end) => [prefix + end, 1024 ** power])),
    ),
    'a size such as 512M or 4G',
  );
