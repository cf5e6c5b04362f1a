interface NodeWorker {
  on(event: string, listener: (value: unknown) => void): this;
  postMessage(value: unknown): void;
  unref(): void;
  terminate(): void;
}

interface NodeModules {
  'node:os': { availableParallelism(): number };
  'node:worker_threads': { Worker: new (code: string, options: object) => NodeWorker };
  'node:fs/promises': { readFile(path: string): Promise<BufferSource> };
  'node:zlib': { gunzipSync(bytes: Uint8Array): Uint8Array<ArrayBuffer> };
  'node:url': { fileURLToPath(url: string): string };
}

/**
 * Returns a built-in module of Node, or undefined elsewhere. It avoids `import`, which a bundler would try to resolve.
 */
export function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: Name): NodeModules[Name] } };
  return process?.getBuiltinModule?.(name);
}
