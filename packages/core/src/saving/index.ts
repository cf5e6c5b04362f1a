// The code of saving and loading, which is imported on first use.
export type { Entry } from './json.ts';
export { blamingFile, type Loaded, SavedFile } from './read.ts';
export { instanceOver, prepare } from './wasm.ts';
export { writeWorld } from './write.ts';
