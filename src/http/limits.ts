/** Every limit that the server applies. docs/mcp-and-rest.md states them. */
export const LIMITS = {
  bodyBytes: 1024 * 1024,
  connections: 512,
  streamsPerCaller: 32,
  requests: { perSecond: 200, burst: 2000 },
  failedSignIns: { perSecond: 5, burst: 100 },
  headersSeconds: 10,
  bodySeconds: 30,
};

/** A token bucket for each key. */
export class RateLimit {
  readonly #buckets = new Map<string, { left: number; at: number }>();

  constructor(private readonly rate: { perSecond: number; burst: number }) {}

  admits(key: string, now: number = performance.now()): boolean {
    const { perSecond, burst } = this.rate;
    const { left, at } = this.#buckets.get(key) ?? { left: burst, at: now };
    const available = Math.min(burst, left + ((now - at) / 1000) * perSecond);
    // The keys may be addresses, of which a caller can have many.
    if (this.#buckets.size >= 10_000) this.#buckets.clear();
    this.#buckets.set(key, { left: available >= 1 ? available - 1 : available, at: now });
    return available >= 1;
  }
}
