/**
 * Import this once, anywhere, to let `createWorld()` take `threads` above 1. It brings in the build of the engine that
 * has shared memory, which a bundle without this import never contains.
 *
 * @module
 */
import { startCrew } from './crew.ts';
import { threadSupport } from './load.ts';

threadSupport.startCrew = startCrew;
