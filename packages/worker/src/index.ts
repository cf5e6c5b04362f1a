export type { WorkerBody } from './body.ts';
export { createWorkerWorld, loadWorkerWorld, type WorkerLoadOptions, type WorkerWorldOptions } from './create.ts';
export type { WorkerQueryOptions, WorkerShapeQueryOptions } from './queries.ts';
export type { WorkerWorld } from './world.ts';
