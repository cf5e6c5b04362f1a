// Random vehicles are driven at random through real levels, which are kept beside the repository and not in it.
import { addScenery } from '@engine/bvh';
import { readGLTF } from '@engine/gltf/node';
import { Box3, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { isLong } from '../robustness/support.js';
import { sceneWorld } from '../scenery/support.js';
import { addModel, g, models, run, solvers, toy, turnAbout, velocityOf } from '../vehicles/support.js';
import { boundsOf, files, folder, freePlace, hasTunnelled, isAbsent } from './levels.js';
import { centerOf, kineticEnergyOf } from './measures.js';
import { chooser } from './props.js';

/** Drives for some seconds, then coasts and parks. Returns what went wrong, if anything did. */
function drive(world, random, car, model, floorHeight) {
  const { body } = car;
  let center = centerOf(body);
  let speed = 0;
  let fault;
  const play = (seconds, afterStep) =>
    run(world, seconds, () => {
      const now = centerOf(body);
      const reach = Math.max(speed * world.timestep, now.distanceTo(center));
      if (hasTunnelled(world, random, center, now, reach)) fault ??= `tunnelled at ${now.toArray()}`;
      [center, speed] = [now, velocityOf(body).length()];
      afterStep?.();
    });

  for (let turn = 0; turn < 12 && center.y > floorHeight; turn++) {
    car.throttle = random.pick([1, 1, 1, 0.3, -1]);
    car.steering = random.pick([0, random.between(-0.6, 0.6)]);
    car.brake = Number(random.chance(0.1));
    car.handbrake = Number(random.chance(0.1));
    play(random.between(0.2, 2));
  }

  // With the throttle shut, the energy can only fall. The springs and the wheels hold a little that is not counted.
  Object.assign(car, { throttle: 0, brake: 0, handbrake: 0 });
  const energy = () => kineticEnergyOf(body) / body.mass + g * center.y;
  const treadEnergy = Math.max(...car.wheels.map(({ spin }) => (spin * model.radius) ** 2)) / 2;
  const allowance = 2 * g * model.radius + 0.04 * treadEnergy + (0.02 * speed ** 2) / 2;
  let least = energy();
  play(3, () => {
    least = Math.min(least, energy());
    if (energy() > least + allowance) fault ??= `gained ${energy() - least} J/kg at ${center.toArray()}`;
  });

  Object.assign(car, { brake: 1, handbrake: 1 });
  for (let second = 0; second < 30 && !body.isSleeping && center.y > floorHeight; second++) play(1);
  return fault ?? (!body.isSleeping && center.y > floorHeight ? `never slept, at ${center.toArray()}` : undefined);
}

describe.skipIf(isAbsent)('vehicles that are driven at random', () => {
  test.each(files)(
    'in %s pass through nothing, gain no energy as they coast, and sleep when they are parked',
    async (file) => {
      const { scene } = await readGLTF(new URL(file, folder));
      const floorHeight = new Box3().setFromObject(scene).min.y - 5;
      const faults = [];
      let parked = 0;
      for (const solver of solvers) {
        const world = await sceneWorld({ solver });
        addScenery(world, scene);
        for (let seed = 1; seed <= (isLong ? 200 : 6); seed++) {
          const random = chooser(1000 * seed + file.length);
          const [name, model] = random.pick(Object.entries({ ...models, toy }));
          const place = freePlace(world, random, boundsOf(scene), 0.6 * model.size[2]);
          const car = addModel(world, model, {
            at: place.sub(new Vector3(0, model.height, 0)).toArray(),
            quaternion: turnAbout([0, 1, 0], random.between(0, 2 * Math.PI)),
            body: { groups: ['vehicle'] },
            assists: random.chance(0.7),
          });
          const fault = drive(world, random, car, model, floorHeight);
          if (fault) faults.push(`The ${name} of seed ${seed}, with ${solver}, ${fault}`);
          parked += Number(car.body.isSleeping);
          car.body.remove();
        }
      }
      expect(faults).toEqual([]);
      expect(parked).toBeGreaterThan(0);
    },
    1_800_000,
  );
});
