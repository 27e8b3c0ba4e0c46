/** Who may have an agent at work. A task that waits for a quota gives its slot up, and has first call on the next. */
export class Slots {
  readonly #taken = new Map<number, number>();
  readonly #wanting = new Set<number>();
  readonly #heldUntil = new Map<string, number>();

  constructor(public size: number) {}

  /** For new tasks. */
  get free(): number {
    return this.size - this.#taken.size - this.#wanting.size;
  }

  slotOf(task: number): number | undefined {
    return this.#taken.get(task);
  }

  /** Gives the task the lowest free slot, or a place in line for one. */
  tryTake(task: number): boolean {
    if (this.#taken.has(task)) return true;
    this.#wanting.add(task);
    if (this.#taken.size + [...this.#wanting].indexOf(task) >= this.size) return false;
    const used = new Set(this.#taken.values());
    let slot = 1;
    while (used.has(slot)) slot++;
    this.#wanting.delete(task);
    this.#taken.set(task, slot);
    return true;
  }

  release(task: number): void {
    this.#taken.delete(task);
    this.#wanting.delete(task);
  }

  /** An agent whose quota is spent would refuse every task alike. Other agents go on. */
  holdAgent(agent: string, until: number): void {
    this.#heldUntil.set(agent, Math.max(until, this.#heldUntil.get(agent) ?? 0));
  }

  isHeld(agent: string): boolean {
    return Date.now() < (this.#heldUntil.get(agent) ?? 0);
  }
}
