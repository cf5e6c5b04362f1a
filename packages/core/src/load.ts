// Nothing here runs on import, and nothing names a Node module where a bundler would look for it.
import { EngineError, invalid } from './errors.ts';
import { ExchangeRecord, type Exports } from './generated/abi.ts';

/** A URL, a file's path in Node, the file's bytes, or the module compiled. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

const call = 'createWorld';

/** By URL or path. The embedded module is under `undefined`. */
const compiled = new Map<string | undefined, Promise<WebAssembly.Module>>();

async function embeddedBytes(): Promise<BufferSource> {
  const text = atob((await import('./generated/wasm.ts')).default);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

interface NodeModules {
  'node:fs/promises': { readFile(path: string): Promise<BufferSource> };
  'node:url': { fileURLToPath(url: string): string };
}

function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: Name): NodeModules[Name] } };
  return process?.getBuiltinModule?.(name);
}

async function bytesAt(location: string): Promise<BufferSource> {
  const files = nodeModule('node:fs/promises');
  const urls = nodeModule('node:url');
  if (files && urls) {
    if (location.startsWith('file:')) return files.readFile(urls.fileURLToPath(location));
    // A scheme of one letter is a Windows drive.
    if (!/^[a-z][a-z\d+.-]+:/i.test(location)) return files.readFile(location);
  }
  const response = await fetch(location);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

function compileOnce(location: string | undefined): Promise<WebAssembly.Module> {
  let module = compiled.get(location);
  if (!module) {
    module = (location === undefined ? embeddedBytes() : bytesAt(location)).then((bytes) => WebAssembly.compile(bytes));
    compiled.set(location, module);
    module.catch(() => compiled.delete(location));
  }
  return module;
}

/** By tag, since under jsdom and its kind a value may come from another realm, where `instanceof` fails. */
const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

export function moduleFrom(source: WasmSource | undefined): WebAssembly.Module | Promise<WebAssembly.Module> {
  if (source === undefined || typeof source === 'string') return compileOnce(source);
  if (tagOf(source) === 'WebAssembly.Module') return source;
  if (ArrayBuffer.isView(source) || tagOf(source) === 'ArrayBuffer') return WebAssembly.compile(source as BufferSource);
  const href = (source as Partial<URL> | null)?.href;
  if (typeof href === 'string') return compileOnce(href);
  throw invalid(call, 'wasm', 'a URL, a path, bytes or a WebAssembly.Module', source);
}

/** A new instance, with a memory of its own. */
export async function instantiate(source: WasmSource | undefined): Promise<Exports> {
  try {
    const { exports } = await WebAssembly.instantiate(await moduleFrom(source));
    const wasm = exports as Partial<Exports> & { _initialize?(): void };
    if (wasm.exchangeLength?.() !== ExchangeRecord.stride) throw new Error('it is not this version of the engine');
    wasm._initialize?.();
    return wasm as Exports;
  } catch (cause) {
    if (cause instanceof EngineError) throw cause;
    const place = typeof source === 'string' || tagOf(source) === 'URL' ? ` from ${source}` : '';
    const reason = (cause as Partial<Error>).message ?? cause;
    throw new EngineError('load-failed', `${call}: could not load the wasm${place}: ${reason}`, { cause });
  }
}
