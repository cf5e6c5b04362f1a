// `npm run test:long -- tests/laws` plays 10,000 scenes and more, and ENGINE_SEED repeats one of each law.
import { createWorld } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { times } from '../physics/support.js';
import { isLong } from '../robustness/support.js';
import { laws } from './laws.js';
import { chooser } from './props.js';

const { ENGINE_SEED } = process.env;
/** These scenes of the long mode each need a rule that none of the first forty does. */
const hardSeeds = { collisionInSpace: [131, 474], turningDrum: [336, 344, 378] };

function seedsOf(name) {
  if (ENGINE_SEED) return [Number(ENGINE_SEED)];
  return isLong ? times(1250, (i) => i + 1) : [...times(40, (i) => i + 1), ...(hardSeeds[name] ?? [])];
}

describe.each(['soft-step', 'xpbd'])('%s', (solver) => {
  test.each(Object.keys(laws))(
    'keeps the law of %s',
    async (name) => {
      const faults = [];
      for (const seed of seedsOf(name)) {
        const worlds = [];
        const create = async (options) => worlds[worlds.push(await createWorld({ ...options, solver })) - 1];
        const fault = await laws[name](create, chooser(seed));
        if (fault) faults.push(`seed ${seed}: ${fault}`);
        for (const world of worlds) world.dispose();
      }
      expect(faults).toEqual([]);
    },
    1_800_000,
  );
});
