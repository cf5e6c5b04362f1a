// Random props are thrown about real levels.
import { addScenery } from '@engine/bvh';
import { readGLTF } from '@engine/gltf/node';
import { describe, expect, test } from 'vitest';
import { run, times, velocityOf } from '../physics/support.js';
import { isLong } from '../robustness/support.js';
import { sceneWorld } from '../scenery/support.js';
import { boundsOf, files, folder, freePlace, hasTunnelled, isAbsent } from './levels.js';
import { centerOf } from './measures.js';
import { chooser, convexKinds, randomProp } from './props.js';

describe.skipIf(isAbsent)('props that are thrown about', () => {
  test.each(files)(
    '%s pass through nothing',
    async (file) => {
      const { scene } = await readGLTF(new URL(file, folder));
      const world = await sceneWorld();
      addScenery(world, scene);
      const bounds = boundsOf(scene);
      const random = chooser(file.length);
      const props = times(isLong ? 2500 : 100, () => {
        const prop = randomProp(random, random.spread(0.02, 1), { kind: random.pick(convexKinds) });
        const body = world.addBody({
          ...prop.at(freePlace(world, random, bounds, prop.size), random.rotation()),
          velocity: random.direction().multiplyScalar(random.spread(2, 100)),
          angularVelocity: random.direction().multiplyScalar(random.between(0, 30)),
          restitution: random.pick([0, 0.5]),
          groups: ['prop'],
          collidesWith: ['default'],
        });
        return { body, name: prop.name, center: centerOf(body), speed: velocityOf(body).length() };
      });

      const tunnelled = [];
      run(world, 3, () => {
        for (const prop of props) {
          const center = centerOf(prop.body);
          const reach = Math.max(prop.speed * world.timestep, center.distanceTo(prop.center));
          if (hasTunnelled(world, random, prop.center, center, reach))
            tunnelled.push(`${prop.name} at ${center.toArray()}`);
          Object.assign(prop, { center, speed: velocityOf(prop.body).length() });
        }
      });
      expect(tunnelled).toEqual([]);
    },
    1_800_000,
  );
});
