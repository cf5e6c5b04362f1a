// Finds, compiles and instantiates the engine's wasm. Nothing is loaded on import.
import { ArgumentRecord, type Exports } from '../generated/abi.ts';
import { EngineError, invalid } from '../validation/errors.ts';
import { nodeModule } from './node.ts';

/** The source of a wasm module: a URL, a file's path in Node, the file's bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

const call = 'createWorld';

/** Imports a wasm module that is embedded in JavaScript, gzipped and then encoded as Base64. */
type Embedded = () => Promise<{ default: string }>;

const plainBuild: Embedded = () => import('../generated/wasm.ts');

/** The modules compiled so far, by URL, path or embedded module. */
const compiled = new Map<string | Embedded, Promise<WebAssembly.Module>>();

/** The module of each instance, by its exports. */
export const modules = new WeakMap<object, WebAssembly.Module>();

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Returns the bytes of an embedded module. */
export async function unpack(base64: string): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = fromBase64(base64);
  // Node's zlib is preferred, because jsdom and similar environments replace some of the stream classes.
  const zlib = nodeModule('node:zlib');
  if (zlib) return zlib.gunzipSync(bytes);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const embeddedBytes = async (embedded: Embedded): Promise<BufferSource> => unpack((await embedded()).default);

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

function compileOnce(location: string | Embedded): Promise<WebAssembly.Module> {
  let module = compiled.get(location);
  if (!module) {
    module = (typeof location === 'string' ? bytesAt(location) : embeddedBytes(location)).then((bytes) =>
      WebAssembly.compile(bytes),
    );
    compiled.set(location, module);
    module.catch(() => compiled.delete(location));
  }
  return module;
}

/** Returns a value's type tag. Under jsdom a value may come from another realm, where `instanceof` fails. */
const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** Returns the compiled module for a source, or for the embedded build if there is no source. */
export function moduleFrom(
  source: WasmSource | undefined,
  embedded = plainBuild,
): WebAssembly.Module | Promise<WebAssembly.Module> {
  if (source === undefined || typeof source === 'string') return compileOnce(source ?? embedded);
  if (tagOf(source) === 'WebAssembly.Module') return source;
  if (ArrayBuffer.isView(source) || tagOf(source) === 'ArrayBuffer') return WebAssembly.compile(source as BufferSource);
  const href = (source as Partial<URL> | null)?.href;
  if (typeof href === 'string') return compileOnce(href);
  throw invalid(call, 'wasm', 'a URL, a path, bytes or a WebAssembly.Module', source);
}

/** Returns a new instance of the engine. Without `imports`, the instance has a memory of its own. */
export function instantiate(source: WasmSource | undefined, imports?: WebAssembly.Imports): Promise<Exports> {
  return loading(source, async () => {
    const module = await moduleFrom(source);
    if (!imports && WebAssembly.Module.imports(module).some(({ kind }) => kind === 'memory')) {
      throw new Error('with one thread, it must be @engine/core/engine.wasm');
    }
    const { exports } = await WebAssembly.instantiate(module, imports);
    const wasm = exports as Partial<Exports> & { _initialize?(): void };
    if (wasm.argumentBufferLength?.() !== ArgumentRecord.stride)
      throw new Error('it is not this version of the engine');
    wasm._initialize?.();
    modules.set(exports, module);
    return wasm as Exports;
  });
}

/** Runs one stage of loading, and turns any failure into a 'load-failed' error that names the source. */
export async function loading<T>(source: WasmSource | undefined, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof EngineError) throw cause;
    const place = typeof source === 'string' || tagOf(source) === 'URL' ? ` from ${source}` : '';
    const reason = String((cause as Partial<Error>).message ?? cause).replace(/\.$/, '');
    throw new EngineError('load-failed', `${call}: could not load the wasm${place}: ${reason}.`, { cause });
  }
}
