export type { WorkerBody } from './body.ts';
export type { WorkerQueryOptions, WorkerShapeQueryOptions } from './queries.ts';
export { createWorkerWorld, type WorkerWorld, type WorkerWorldOptions } from './world.ts';
