// What an adapter is, and how one is loaded. Loops over rays and instances live inside the adapters, so that each
// engine takes its own fastest path and pays for no neutral layer.

import { setFlagsFromString } from 'node:v8';

/**
 * @typedef {{ shape: object, position: number[], quaternion?: number[], velocity?: number[],
 *   angularVelocity?: number[], isStatic?: boolean, isKinematic?: boolean, asleep?: boolean }} BodyData
 * @typedef {{ base: BodyData, body: BodyData, baseAnchor: number[], anchor: number[], muscle?: Muscle }} JointData
 *   A ball joint between two bodies that start turned alike and do not collide. Anchors are in each body's frame.
 * @typedef {{ swing: number, twist: number[], stiffness: number, damping: number, maxForce: number,
 *   angleAt: (seconds: number) => number }} Muscle
 *   Limits about the bodies' x axis, and a drive toward an angle about it. With no swing the joint is a hinge.
 * @typedef {Omit<BodyData, 'position' | 'quaternion'> & { mesh: import('three').InstancedMesh }} InstancesData
 *   Instances start unturned and unscaled.
 * @typedef {{ lines: Float32Array, reach: number, shape?: object }} Rays Six floats a ray: origin and unit direction.
 *   With a shape they are casts of it, or with no reach, overlaps at the origins.
 * @typedef {{ mass: number, wheels: number[][], radius: number, width: number, castsShapes?: boolean }} CarData
 *   The wheels are their centres at rest, from front left to rear right. All are driven, and the front ones steer.
 * @typedef {{ speed: () => number, drive: (throttle: number, steering: number) => void }} Car
 * @typedef {{ radius: number, height: number, stepHeight: number, maxSlope: number, position: number[] }} PersonData
 * @typedef {{ walk: (x: number, z: number) => void, feet: () => number[] }} Walker `walk` is called before each step.
 * @typedef {{ gravity: number, sleep: boolean, bodyCount: number, awakeCount: number, jointCount: number,
 *   lengthScale?: number }} Settings
 *   The counts are the most there will be, for an engine with fixed limits.
 *
 * @typedef {object} Simulation What an adapter's `createSimulation(settings)` resolves to.
 * @property {object} raw The engine's own objects, for the cases in calls/.
 * @property {(body: BodyData) => unknown} add Gives a handle.
 * @property {(handle: unknown) => void} remove
 * @property {(joint: JointData, base: unknown, body: unknown) => unknown} addJoint Takes the bodies' handles.
 *   For a muscle, it gives a function that sets the angle.
 * @property {(person: PersonData) => Walker} [addCharacter]
 * @property {(car: CarData, chassis: unknown) => Car} [addVehicle]
 * @property {(instances: InstancesData) => void} addInstances
 * @property {() => void} [finishBuilding]
 * @property {() => void} step
 * @property {() => void} sync Writes poses into the instanced meshes.
 * @property {(rays: Rays, distances: Float32Array) => void} castEachRay Infinity for a miss.
 * @property {(rays: Rays, distances: Float32Array) => void} [castRayBatch]
 * @property {(rays: Rays, distances: Float32Array) => void} castEachShape
 * @property {(rays: Rays, counts: Float32Array) => void} overlapEach
 * @property {(handle: unknown) => number[]} positionOf
 * @property {(handle: unknown) => number[]} quaternionOf
 * @property {(handle: unknown) => number[]} velocityOf
 * @property {(handle: unknown) => number[]} spinOf
 * @property {() => void} [dispose] For an engine whose memory is fixed.
 * @property {() => number} awakeCount
 * @property {() => number} memoryBytes
 * @property {(handle: unknown) => number} [geometryBytes] Of a body's mesh or heightfield.
 * @property {(handle: unknown, patch: object) => void} [setHeights]
 */

export const engineTitles = { ours: 'Ours', released: 'Released', havok: 'Havok', rapier: 'Rapier', jolt: 'Jolt' };

/** Whether an engine is another project's, and not a build of this one. */
export const isPeer = (engine) => engine !== 'ours' && engine !== 'released';

/**
 * V8 would start wasm in its baseline compiler and optimise hot functions in the background, which a short scene would
 * time. These flags optimise every function before the first call.
 */
export const optimiseAtOnce = [
  '--no-liftoff',
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
  '--no-wasm-lazy-compilation',
];

/** Imports an adapter. */
export function loadEngine(name) {
  for (const flag of optimiseAtOnce) setFlagsFromString(flag);
  return import(`./${name}.mjs`);
}
