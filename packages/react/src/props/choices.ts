import type { Mesh } from 'three';
import { isSame } from './compare.ts';

/** What a callback, such as a filter, made of each mesh. An inline one is new in each render, but chooses the same. */
export class Choices {
  #last: unknown;

  /** Asks `choose` about each mesh, and returns whether the answers are new. What is no function is compared as it is. */
  read(choose: unknown, getMeshes: () => readonly Mesh[]): boolean {
    const old = this.#last;
    this.#last = typeof choose === 'function' ? getMeshes().map((mesh) => choose(mesh)) : choose;
    return !isSame(old, this.#last);
  }
}
