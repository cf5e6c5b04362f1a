import { slabFile } from '../../../tests/browser/level-files.js';

/** A .glb of a slab of 10 x 1 x 10 m, centred on (1, 2, 3). */
export const compressed = async (compression) =>
  Buffer.from(await slabFile({ size: 10, position: [1, 2, 3], compression }));
