// The package's entry in Cloudflare's workerd, which takes compiled modules but compiles no bytes. So the engine is
// imported as a module, with the code of every secondary module left in.
// biome-ignore lint/suspicious/noTsIgnore: only some of the projects that check this file have types for wasm
// @ts-ignore The build puts this file beside the built entry.
import engine from './engine-whole.wasm';
import { useCompiled } from './runtime/load.ts';

useCompiled(engine);

export * from './index.ts';
