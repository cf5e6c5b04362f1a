export interface Entry<T> {
  readonly value: T;
  isActive: boolean;
}

/**
 * A list that may change while it is walked, at a constant cost for each change. A walker takes `entries` and its
 * length once, and passes over what is no longer active.
 */
export class Callbacks<T> {
  entries: Entry<T>[] = [];
  activeCount = 0;

  add(value: T): Entry<T> {
    const entry = { value, isActive: true };
    this.entries.push(entry);
    this.activeCount++;
    return entry;
  }

  /** False if it was gone already. */
  remove(entry: Entry<T>): boolean {
    if (!entry.isActive) return false;
    entry.isActive = false;
    this.activeCount--;
    if (2 * this.activeCount < this.entries.length) this.entries = this.entries.filter(({ isActive }) => isActive);
    return true;
  }

  save(): readonly Entry<T>[] {
    return this.entries.filter(({ isActive }) => isActive);
  }

  restore(saved: readonly Entry<T>[]): void {
    this.clear();
    for (const entry of saved) entry.isActive = true;
    this.entries = [...saved];
    this.activeCount = saved.length;
  }

  clear(): void {
    for (const entry of this.entries) entry.isActive = false;
    this.entries = [];
    this.activeCount = 0;
  }
}

/** Keeps the first error that users' code throws, so that the rest of the work is done before it is thrown on. */
export class DeferredError {
  #errors: [] | [unknown] = [];

  keep(error: unknown): void {
    if (this.#errors.length === 0) this.#errors = [error];
  }

  throwIfAny(): void {
    if (this.#errors.length > 0) throw this.#errors.pop();
  }
}
