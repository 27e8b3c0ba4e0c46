import fc from 'fast-check';

/** Set by `npm run test:crash` and `npm run test:soak`. */
export const FULL = !!process.env.TASKGATE_TEST_FULL;

/** A time limit for a test that is long only when it runs in full. */
export const LONG = { timeout: FULL ? 3_600_000 : 120_000 };

/** The numbers 1 to `total` when running in full; otherwise a seeded one from each of `count` equal stretches. */
export function sampleOf(total: number, count: number) {
  if (FULL || count >= total) return Array.from({ length: total }, (_, index) => index + 1);
  const offsets = fc.sample(fc.noBias(fc.nat(999)), count);
  return offsets.map((offset, index) => Math.floor(((index + offset / 1000) * total) / count) + 1);
}
