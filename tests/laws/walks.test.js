// Random characters walk at random through real levels, which are kept beside the repository and not in it.
import { addScenery } from '@engine/bvh';
import { capsule } from '@engine/core';
import { readGLTF } from '@engine/gltf/node';
import { Box3, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { g, positionOf, run } from '../physics/support.js';
import { isLong } from '../robustness/support.js';
import { sceneWorld } from '../scenery/support.js';
import { boundsOf, files, folder, freePlace, hasTunnelled, isAbsent } from './levels.js';
import { chooser } from './props.js';

/** A character may be this far inside the scenery, in metres. */
const allowedDepth = 0.002;

/** Walks, jumps and crouches for some seconds, and then stands. Returns what went wrong, if anything did. */
function roam(world, random, character, { radius, height }, floorHeight) {
  let feet = positionOf(character);
  let [speed, wasGrounded] = [0, false];
  let fault;
  const above = (point, rise) => point.clone().setY(point.y + rise);
  const play = (seconds, jump = 0) =>
    run(world, seconds, () => {
      const now = positionOf(character);
      const note = (what) => {
        fault ??= `${what} at ${now.toArray()}`;
      };
      const reach = now.distanceTo(feet) + character.stepHeight;
      if (hasTunnelled(world, random, above(feet, radius), above(now, radius), reach)) note('tunnelled');
      const { currentHeight } = character;
      const inner = capsule(radius - allowedDepth, Math.max(currentHeight - 2 * radius, 0));
      if (world.overlap(inner, above(now, currentHeight / 2), { collidesWith: ['default'] }).length > 0)
        note('sank in');

      // It rises by a step, or by what its jump and the steepest slope give.
      const climb = (speed * Math.tan(character.maxSlope) + jump) * world.timestep;
      if (now.y - feet.y > character.stepHeight + climb + allowedDepth) note(`rose by ${now.y - feet.y}`);
      const stride = Math.hypot(now.x - feet.x, now.z - feet.z);
      if (wasGrounded && character.isGrounded && stride > 2 * speed * world.timestep + 0.01) note(`shot by ${stride}`);
      [feet, wasGrounded] = [now, character.isGrounded];
    });

  for (let turn = 0; turn < 12 && feet.y > floorHeight; turn++) {
    const pace = random.spread(0.5, 12);
    speed = character.acceleration === Infinity ? pace : Math.max(speed, pace);
    character.setVelocity(random.direction().setY(0).setLength(pace));
    character.height = random.chance(0.3) ? random.between(2 * radius, height) : height;
    const jump = random.chance(0.4) ? random.between(1, 7) : 0;
    character.jump(jump);
    play(random.between(0.2, 2), 7 * Number(jump > 0 || !character.isGrounded));
  }

  character.setVelocity([0, 0, 0]);
  character.height = Math.max(character.currentHeight, 2 * radius);
  for (let second = 0; second < 15 && !character.body.isSleeping && feet.y > floorHeight; second++) play(1, 7);
  return fault ?? (!character.body.isSleeping && feet.y > floorHeight ? `never slept at ${feet.toArray()}` : undefined);
}

describe.skipIf(isAbsent)('characters that walk at random', () => {
  test.each(files)(
    'in %s stay out of the scenery, rise by no more than a step, and sleep when they stand',
    async (file) => {
      const { scene } = await readGLTF(new URL(file, folder));
      const floorHeight = new Box3().setFromObject(scene).min.y - 5;
      const world = await sceneWorld();
      addScenery(world, scene);
      const faults = [];
      let asleep = 0;
      for (let seed = 1; seed <= (isLong ? 300 : 6); seed++) {
        const random = chooser(1000 * seed + file.length);
        const radius = random.spread(0.1, 0.6);
        const size = { radius, height: radius * random.between(2.5, 7) };
        const character = world.addCharacter({
          ...size,
          position: freePlace(world, random, boundsOf(scene), size.height / 2).sub(new Vector3(0, size.height / 2, 0)),
          stepHeight: size.height * random.between(0.05, 0.3),
          maxSlope: random.between(0.5, 1.1),
          acceleration: random.pick([Infinity, g]),
          groups: ['character'],
        });
        const fault = roam(world, random, character, size, floorHeight);
        if (fault) faults.push(`The character of seed ${seed} ${fault}`);
        asleep += Number(character.body.isSleeping);
        character.remove();
      }
      expect(faults).toEqual([]);
      expect(asleep).toBeGreaterThan(0);
    },
    1_800_000,
  );
});
