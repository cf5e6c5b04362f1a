import { convexParts } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, sphere } from '@engine/core';
import { coreOf } from '@engine/core/internal';
import { TorusGeometry } from 'three';
import { seeded } from '../physics/support.js';

/** Set by `npm run test:long`. */
export const isLong = Boolean(process.env.ENGINE_LONG);

const ring = await convexParts(new TorusGeometry(0.5, 0.15, 3, 4), { maxParts: 3 });

/** Random choices, for a space so small that things meet. */
export class Dice {
  seed(seed) {
    // Seeds that are close would begin alike.
    this.number = seeded(1 + (Math.imul(seed ^ (seed >>> 7), 0x9e3779b1) >>> 2)).between;
  }
  chance(share) {
    return this.number(0, 1) < share;
  }
  pick(list) {
    return list[Math.floor(this.number(0, list.length))];
  }
  list(length, make) {
    return Array.from({ length }, make);
  }
  vector(reach = 1) {
    return this.list(3, () => this.number(-reach, reach));
  }
  quaternion() {
    return [...this.vector(), this.number(0.1, 1)];
  }
  place() {
    return [this.number(-3, 3), this.number(0, 3), this.number(-3, 3)];
  }
  scale() {
    return this.chance(0.5) ? this.number(0.5, 1.5) : this.list(3, () => this.pick([-1, 0.5, 1, 2]));
  }
  solid() {
    const size = () => this.number(0.2, 0.8);
    const hull = () => convexHull(this.list(9, () => this.vector(0.6)));
    return this.pick([sphere, box, capsule, cylinder, cone, hull, () => ring])(size(), size(), size());
  }
}

/** What a refused call must leave as it was. */
export function fingerprintOf(world) {
  const { events, layers } = coreOf(world);
  // An event is the same whether the engine or JavaScript holds it.
  events.collect();
  return [world.hash(), world.bodyCount, world.jointCount, world.stepCount, layers.count, events.save().length].join();
}

export const isFiniteVector = (vector) => Object.values(vector).every(Number.isFinite);

/** False for a body, a cloth or a fluid that has a number which is not finite. */
export function isWhole(thing) {
  if (thing?.isRemoved !== false) return true;
  if (!thing.getContacts) return thing.positions?.every(Number.isFinite) ?? true;
  return [thing.getPosition(), thing.getQuaternion(), thing.getVelocity(), thing.getAngularVelocity()].every(
    isFiniteVector,
  );
}

export function check(condition, claim) {
  if (!condition) throw new Error(`It is not true that ${claim}.`);
}

export async function attempt(work) {
  try {
    return { result: await work() };
  } catch (error) {
    return { error };
  }
}
