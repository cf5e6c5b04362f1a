/** The values of the last few steps, by step. */
export class History<T> {
  readonly #ticks: number[] = [];
  readonly #values: T[] = [];
  readonly length: number;

  constructor(length: number) {
    this.length = length;
  }

  get(tick: number): T | undefined {
    return this.#ticks[tick % this.length] === tick ? this.#values[tick % this.length] : undefined;
  }

  set(tick: number, value: T): void {
    this.#ticks[tick % this.length] = tick;
    this.#values[tick % this.length] = value;
  }
}
