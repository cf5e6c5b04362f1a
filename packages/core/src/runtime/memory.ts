// Growing a wasm memory invalidates the typed arrays over it. This file is the only place that deals with that.
import { ArgumentRecord, type Exports } from '../generated/abi.ts';
import { outOfMemory } from '../validation/errors.ts';

/**
 * Views on a world's wasm memory. Any call into the wasm may grow the memory, so read a view afresh after each call.
 */
export class Memory {
  readonly isShared: boolean;
  readonly #wasm: Exports;
  #buffer: ArrayBuffer | undefined;
  #argumentBuffer = new Float64Array(0);
  #f64 = new Float64Array(0);
  #f32 = new Float32Array(0);
  #i32 = new Int32Array(0);
  #u8 = new Uint8Array(0);

  constructor(wasm: Exports) {
    this.#wasm = wasm;
    this.isShared = wasm.memory.buffer[Symbol.toStringTag] !== 'ArrayBuffer';
  }

  /** The argument buffer, indexed by the offsets of `ArgumentRecord`. */
  get argumentBuffer(): Float64Array {
    if (this.#argumentBuffer.length === 0) this.#renew();
    return this.#argumentBuffer;
  }

  /** The whole memory as 64-bit floats. Divide an address by 8 to index it. */
  get f64(): Float64Array {
    if (this.#hasGrown()) this.#renew();
    return this.#f64;
  }

  /** The whole memory as 32-bit floats. Divide an address by 4 to index it. */
  get f32(): Float32Array {
    if (this.#hasGrown()) this.#renew();
    return this.#f32;
  }

  /** The whole memory as 32-bit integers. Divide an address by 4 to index it. */
  get i32(): Int32Array {
    if (this.#hasGrown()) this.#renew();
    return this.#i32;
  }

  /** The whole memory as bytes. */
  get u8(): Uint8Array {
    if (this.#hasGrown()) this.#renew();
    return this.#u8;
  }

  get byteLength(): number {
    return this.f64.byteLength;
  }

  /** Allocates `bytes` bytes aligned to 64, calls `use` with their address, and frees them. */
  borrow<T>(call: string, bytes: number, use: (address: number) => T): T {
    const address = this.#wasm.memoryAllocate(Math.max(bytes, 1));
    if (address === 0) throw outOfMemory(call);
    try {
      return use(address);
    } finally {
      this.#wasm.memoryRelease(address);
    }
  }

  /**
   * Growth detaches an unshared buffer, which empties every view on it. A shared buffer stays valid but too short, so
   * it is compared with the current one. If another thread grew the memory, the engine brings `buffer` up to date
   * before it returns.
   */
  #hasGrown(): boolean {
    return this.isShared ? this.#buffer !== this.#wasm.memory.buffer : this.#argumentBuffer.length === 0;
  }

  #renew(): void {
    const { buffer } = this.#wasm.memory;
    this.#buffer = buffer;
    this.#argumentBuffer = new Float64Array(buffer, this.#wasm.argumentBufferAddress(), ArgumentRecord.stride);
    this.#f64 = new Float64Array(buffer);
    this.#f32 = new Float32Array(buffer);
    this.#i32 = new Int32Array(buffer);
    this.#u8 = new Uint8Array(buffer);
  }
}
