/** A sleep that can be cut short. Racing a timer against a long-lived promise would leak a little on every round. */
export class Alarm {
  #wake: (() => void) | undefined;
  #rang = false;

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.ring(), ms);
      this.#wake = () => {
        clearTimeout(timer);
        this.#wake = undefined;
        this.#rang = false;
        resolve();
      };
      if (this.#rang) this.#wake();
    });
  }

  /** Ends the present sleep, or else the next. */
  readonly ring = (): void => {
    this.#rang = true;
    this.#wake?.();
  };
}
