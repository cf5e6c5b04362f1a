// Walls that turn far within a step, so that a straight path is a curve to them.
import { box, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { emptyWorld, positionOf, quaternionOf, run, seeded, times, velocityOf, weightless } from './support.js';

/** The colliders of a closed cube about the origin. */
const wallsOf = (side, thickness) =>
  times(6, (i) => ({
    shape: box(...new Vector3().setScalar(side + thickness).setComponent(i >> 1, thickness)),
    offset: new Vector3().setComponent(i >> 1, i & 1 ? side / 2 : -side / 2),
  }));

const placeIn = (frame, body) => positionOf(body).sub(positionOf(frame)).applyQuaternion(quaternionOf(frame).invert());
const reachOf = (place) => Math.max(...place.toArray().map(Math.abs));
const seeds = times(8, (i) => 1000 + 7919 * i);

test.each([100, 300])('a ball at %i m/s stays in a loose box with walls of 5 mm', async (speed) => {
  for (const [i, seed] of times(18, (i) => 1000 + 7919 * i).entries()) {
    const world = await emptyWorld(weightless);
    const { direction } = seeded(seed);
    const crate = world.addBody({ colliders: wallsOf(0.5, 0.005), mass: i % 2 ? 0.1 : 1 });
    const motion = { position: direction().multiplyScalar(0.15), velocity: direction().multiplyScalar(speed) };
    const ball = world.addBody({ shape: sphere(0.02), mass: 0.1, restitution: (i % 3) / 2, ...motion });
    run(world, 0.25, () => expect(reachOf(placeIn(crate, ball))).toBeLessThan(0.25));
  }
});

test.each([100, 190, 250, 370])('a prop stays between two blades of a closed fan at %i rad/s', async (rate) => {
  const blades = [{ shape: box(1, 1, 0.02) }, { shape: box(0.02, 1, 1) }];
  const middle = new Vector3(0.25, 0, 0.25);
  for (const [i, seed] of seeds.entries()) {
    const world = await emptyWorld();
    const colliders = [...wallsOf(1, 0.02), ...blades];
    const fan = world.addBody({ type: 'kinematic', colliders, angularVelocity: [0, rate, 0] });
    const prop = world.addBody({
      shape: i & 1 ? sphere(0.03) : box(0.06, 0.06, 0.06),
      position: seeded(seed).direction().multiplyScalar(0.15).add(middle),
      restitution: i & 2 ? 0.5 : 0,
    });
    run(world, 0.5, () =>
      expect(
        reachOf(
          placeIn(fan, prop)
            .sub(middle)
            .multiply(new Vector3(2, 1, 2)),
        ),
      ).toBeLessThan(0.5),
    );
    // A blow with a restitution of e leaves at most (1 + e) / (1 - e) times the speed of the wall, however often.
    expect(velocityOf(prop).length()).toBeLessThan(3 * Math.SQRT1_2 * rate);
  }
});

test('a pebble that a heavy ball wedges into the corner of a drum leaves by neither wall', async () => {
  for (const seed of times(40, (i) => 1000 + 7919 * i)) {
    const world = await emptyWorld(weightless);
    const { between, direction, rotation } = seeded(seed);
    const angularVelocity = direction().multiplyScalar(3);
    const drum = world.addBody({ type: 'kinematic', colliders: wallsOf(0.2, 0.0005), angularVelocity });
    const position = new Vector3(between(0.08, 0.092), between(0.08, 0.092), between(0.08, 0.092));
    const pebble = world.addBody({ shape: box(0.01, 0.004, 0.008), mass: 2e-4, position, quaternion: rotation() });
    const velocity = position.clone().setLength(between(2, 20));
    world.addBody({
      shape: box(0.03, 0.03, 0.03),
      mass: 0.05,
      position: position.clone().setLength(0.1),
      quaternion: rotation(),
      velocity,
    });
    run(world, 0.1, () => expect(reachOf(placeIn(drum, pebble))).toBeLessThan(0.1005));
  }
});

test.each([0.002, 0.01])('two plates %f m thick that meet at 400 m/s stop each other', async (thickness) => {
  for (const [i, seed] of seeds.entries()) {
    const world = await emptyWorld(weightless);
    const { between } = seeded(seed);
    const aside = i * 0.01;
    const [left, right] = [-1, 1].map((side) =>
      world.addBody({
        shape: box(thickness, 0.5, 0.5),
        position: [side * between(0.5, 4), (side * aside) / 2, 0],
        velocity: [-200 * side, 0, 0],
      }),
    );
    run(world, 0.1);
    // The pair keeps its angular momentum, so it spins as one and may even swap sides. That spin has this share of the
    // energy, which is all that the centres can take with them.
    const share = aside ** 2 / (aside ** 2 + 0.5 ** 2 / 3);
    expect(velocityOf(left).distanceTo(velocityOf(right))).toBeLessThan(400 * (Math.sqrt(share) + 0.01));
    if (aside === 0) expect(positionOf(left).x).toBeLessThan(positionOf(right).x);
  }
});
