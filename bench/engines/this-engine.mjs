// The adapter for any build of this engine, through its public API alone.

import { Quaternion, Vector3 } from 'three';
import { oncePerShape, watchWasm } from './shared.mjs';

function shapeMakers({ core, bvh }) {
  return {
    box: ({ size }) => core.box(...size),
    sphere: ({ radius }) => core.sphere(radius),
    capsule: ({ radius, height }) => core.capsule(radius, height),
    cylinder: ({ radius, height }) => core.cylinder(radius, height),
    hull: ({ points }) => core.convexHull(points),
    mesh: ({ positions, indices }) => bvh.triangleMesh({ positions, indices }),
    heightfield: ({ heights, samples, width }) =>
      bvh.heightfield({ heights, columns: samples, rows: samples, width, depth: width }),
  };
}

function bodyOptions(geometryOf, { shape, isStatic, isKinematic, ...state }) {
  const { density, friction, restitution } = shape;
  const type = isStatic ? 'static' : isKinematic ? 'kinematic' : 'dynamic';
  if (shape.kind === 'compound') {
    const material = { density, friction, restitution, rollingResistance: 0 };
    const colliders = shape.parts.map((part) => ({ shape: geometryOf(part.shape), offset: part.offset, ...material }));
    return { type, colliders, ...state };
  }
  return { type, shape: geometryOf(shape), density, friction, restitution, rollingResistance: 0, ...state };
}

const inWorld = (body, point) =>
  new Vector3(...point).applyQuaternion(body.getQuaternion(new Quaternion())).add(body.getPosition());

function addJoint(world, { anchor, muscle }, base, body) {
  const quaternion = body.getQuaternion(new Quaternion());
  const pin = { type: 'ball', base, body, anchor: inWorld(body, anchor) };
  if (!muscle) return world.addJoint(pin);
  const { swing, twist, stiffness, damping, maxForce } = muscle;
  const axis = new Vector3(1, 0, 0).applyQuaternion(quaternion);
  const drive = { spring: { stiffness, damping }, maxForce };
  const joint = world.addJoint({ ...pin, axis, swingLimit: swing, twistLimits: twist, drive });
  return (angle) => joint.setDriveTarget(quaternion.setFromAxisAngle(axis, angle));
}

function addVehicle(world, { wheels, radius, width }, body) {
  const car = world.addVehicle({ body, wheels: wheels.map((at) => ({ position: inWorld(body, at), radius, width })) });
  return {
    speed: () => car.speed,
    drive(throttle, steering) {
      car.throttle = throttle;
      car.steering = steering;
    },
  };
}

function addCharacter(world, person) {
  const character = world.addCharacter(person);
  const velocity = new Vector3();
  return {
    walk: (x, z) => character.setVelocity(velocity.set(x, 0, z)),
    feet: () => character.getPosition(new Vector3()).toArray(),
  };
}

const origin = { x: 0, y: 0, z: 0 };
const direction = { x: 0, y: 0, z: 0 };
/** Casts write their hits here, as the peers' do to their result buffers. The released build takes no target. */
const hit = {};
function aim(lines, at) {
  origin.x = lines[at];
  origin.y = lines[at + 1];
  origin.z = lines[at + 2];
  direction.x = lines[at + 3];
  direction.y = lines[at + 4];
  direction.z = lines[at + 5];
}

function simulationOf(world, geometryOf, bvh) {
  return {
    world,
    raw: { world },
    add: (body) => world.addBody(bodyOptions(geometryOf, body)),
    remove: (body) => body.remove(),
    addJoint: (joint, base, body) => addJoint(world, joint, base, body),
    addCharacter: (person) => addCharacter(world, person),
    addVehicle: (car, body) => addVehicle(world, car, body),
    addInstances: ({ mesh, ...body }) => world.addInstances(mesh, bodyOptions(geometryOf, body)),
    step: () => world.fixedStep(),
    save: () => world.save(),
    sync: () => world.sync(),
    castEachRay({ lines, reach }, distances) {
      const options = { maxDistance: reach };
      for (let i = 0; i < distances.length; i++) {
        aim(lines, 6 * i);
        distances[i] = world.castRay(origin, direction, options, hit)?.distance ?? Infinity;
      }
    },
    castEachShape({ lines, reach, shape }, distances) {
      const [geometry, options] = [geometryOf(shape), { maxDistance: reach }];
      for (let i = 0; i < distances.length; i++) {
        aim(lines, 6 * i);
        distances[i] = world.castShape(geometry, origin, direction, options, hit)?.distance ?? Infinity;
      }
    },
    overlapEach({ lines, shape }, counts) {
      const geometry = geometryOf(shape);
      for (let i = 0; i < counts.length; i++) {
        aim(lines, 6 * i);
        counts[i] = world.overlap(geometry, origin).length;
      }
    },
    castRayBatch: ({ lines, reach }, distances) =>
      distances.set(world.castRays(lines, { maxDistance: reach }).distances),
    positionOf(body) {
      const { x, y, z } = body.getPosition();
      return [x, y, z];
    },
    quaternionOf: (body) => body.getQuaternion(new Quaternion()).toArray(),
    velocityOf: (body) => body.getVelocity(new Vector3()).toArray(),
    spinOf: (body) => body.getAngularVelocity(new Vector3()).toArray(),
    awakeCount: () => world.awakeCount,
    memoryBytes: () => world.stats.memoryBytes,
    setHeights: (body, patch) => bvh.setHeights(body.colliders[0], patch),
  };
}

/** `packages` has a build's `core`, `bvh` and `three` modules, and `loadThreads`, which imports its threads. */
export async function adapterFor(packages) {
  const { createWorld } = packages.three;
  const firstLoad = await watchWasm(() => createWorld());
  firstLoad.result.dispose();
  const makers = shapeMakers(packages);
  const geometryOf = oncePerShape((shape) => makers[shape.kind](shape));
  async function load(bytes) {
    const copy = await packages.three.loadWorld(bytes);
    return () => copy.dispose();
  }
  return {
    wasmBytes: firstLoad.bytes,
    async createSimulation({ gravity, sleep, solver, substeps, threads }) {
      if (threads > 1) await packages.loadThreads();
      const world = await createWorld({ gravity: [0, -gravity, 0], solver, substeps, threads, sleep: Boolean(sleep) });
      return { ...simulationOf(world, geometryOf, packages.bvh), load };
    },
  };
}
