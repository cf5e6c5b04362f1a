// Rapier's SIMD build. It is stepped through the pipeline, because World.step() also walks every body in JavaScript,
// and rays and poses use the raw sets, which spares a wrapper object for each.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { timestep } from '../scenes/parts.mjs';
import { forEachInstance, heightsAlongZ, markForUpload, oncePerShape, watchWasm } from './shared.mjs';

const { ColliderDesc, RigidBodyDesc, VectorOps } = RAPIER;
const loaded = await watchWasm(() => RAPIER.init());
export const wasmBytes = loaded.bytes;
const memory = Object.values(loaded.exports).find((value) => value instanceof WebAssembly.Memory);

const geometries = {
  box: ({ size }) => ColliderDesc.cuboid(...size.map((side) => side / 2)),
  sphere: ({ radius }) => ColliderDesc.ball(radius),
  capsule: ({ radius, height }) => ColliderDesc.capsule(height / 2, radius),
  cylinder: ({ radius, height }) => ColliderDesc.cylinder(height / 2, radius),
  hull: ({ points }) => ColliderDesc.convexHull(points),
  compound: ({ parts }) =>
    ColliderDesc.compound(
      parts.map(({ shape }) => colliderOf(shape).shape),
      parts.map(({ offset }) => new Vector3(...offset)),
      parts.map(() => new Quaternion()),
    ),
  mesh: ({ positions, indices }) => ColliderDesc.trimesh(positions, indices),
  heightfield: (field) =>
    ColliderDesc.heightfield(
      field.samples - 1,
      field.samples - 1,
      heightsAlongZ(field),
      new Vector3(field.width, 1, field.width),
    ),
};

const colliderOf = oncePerShape((shape) =>
  geometries[shape.kind](shape).setDensity(shape.density).setFriction(shape.friction).setRestitution(shape.restitution),
);

const rawShapeOf = oncePerShape((shape) => colliderOf(shape).shape.intoRaw());
const unturned = RAPIER.RotationOps.intoRaw(RAPIER.RotationOps.identity());

// A handle is a double whose low 32 bits are the body's index.
const handleBits = new Float64Array(1);
const handleWords = new Uint32Array(handleBits.buffer);
function indexOf(handle) {
  handleBits[0] = handle;
  return handleWords[0];
}

/** Rapier limits and drives each angle on its own, so its cone is a pyramid. */
function addJoint(world, { baseAnchor, anchor, muscle }, base, body) {
  const { JointAxis, JointData, MotorModel } = RAPIER;
  const anchors = [baseAnchor, anchor].map((point) => new Vector3(...point));
  const isHinge = muscle?.swing === 0;
  const data = isHinge ? JointData.revolute(...anchors, new Vector3(1, 0, 0)) : JointData.spherical(...anchors);
  const { handle } = world.createImpulseJoint(data, base, body, true);
  const joints = world.impulseJoints.raw;
  joints.jointSetContactsEnabled(handle, false);
  if (!muscle) return undefined;
  const { swing, twist, stiffness, damping, maxForce } = muscle;
  for (const axis of isHinge ? [JointAxis.AngX] : [JointAxis.AngX, JointAxis.AngY, JointAxis.AngZ]) {
    joints.jointSetLimits(handle, axis, ...(axis === JointAxis.AngX ? twist : [-swing, swing]));
    joints.jointConfigureMotorModel(handle, axis, MotorModel.ForceBased);
    joints.jointConfigureMotorPosition(handle, axis, 0, stiffness, damping);
    joints.jointSetMotorMaxForce(handle, axis, maxForce);
  }
  return (angle) => joints.jointConfigureMotorPosition(handle, JointAxis.AngX, angle, stiffness, damping);
}

/** Rapier's vehicle casts rays, and is no part of its step, so `drive` updates it. Its springs are for each kilogram. */
function addVehicle(world, { mass, wheels, radius }, body) {
  const [restLength, stiffness] = [0.35, 25];
  const car = world.createVehicleController(body);
  car.setIndexForwardAxis = 2;
  for (const [i, [x, y, z]] of wheels.entries()) {
    const top = new Vector3(x, y + restLength + world.gravity.y / (wheels.length * stiffness), z);
    car.addWheel(top, new Vector3(0, -1, 0), new Vector3(-1, 0, 0), restLength, radius);
    car.setWheelSuspensionStiffness(i, stiffness);
    car.setWheelSuspensionCompression(i, 2.5);
    car.setWheelSuspensionRelaxation(i, 2.5);
    car.setWheelMaxSuspensionForce(i, 100 * mass);
  }
  return {
    speed: () => car.currentVehicleSpeed(),
    drive(throttle, steering) {
      for (let i = 0; i < wheels.length; i++) car.setWheelEngineForce(i, 1.5 * mass * throttle);
      for (let i = 0; i < 2; i++) car.setWheelSteering(i, steering);
      car.updateVehicle(timestep);
    },
  };
}

/** The collider has no body, which is the cheapest way to use Rapier's controller. */
function addCharacter(world, { radius, height, stepHeight, maxSlope, position }) {
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(stepHeight, radius, false);
  controller.enableSnapToGround(stepHeight);
  controller.setMaxSlopeClimbAngle(maxSlope);
  const centre = new Vector3(0, height / 2, 0).add(new Vector3(...position));
  const collider = world.createCollider(ColliderDesc.capsule(height / 2 - radius, radius).setTranslation(...centre));
  const move = new Vector3();
  let rise = 0;
  return {
    walk(x, z) {
      rise = (controller.computedGrounded() ? 0 : rise) + world.gravity.y * timestep;
      controller.computeColliderMovement(collider, move.set(x, rise, z).multiplyScalar(timestep));
      collider.setTranslation(centre.add(controller.computedMovement()));
    },
    feet: () => [centre.x, centre.y - height / 2, centre.z],
  };
}

export function createSimulation({ gravity, sleep, bodyCount, lengthScale = 1 }) {
  const world = new RAPIER.World({ x: 0, y: -gravity, z: 0 });
  world.timestep = timestep;
  world.lengthUnit = lengthScale;
  const meshes = [];
  const meshIndices = new Uint8Array(bodyCount);
  const instanceIds = new Int32Array(bodyCount).fill(-1);

  function describe({ quaternion, velocity, angularVelocity, isStatic, isKinematic, asleep = false }) {
    const description = RigidBodyDesc[isStatic ? 'fixed' : isKinematic ? 'kinematicVelocityBased' : 'dynamic']();
    if (quaternion) description.setRotation(new Quaternion(...quaternion));
    if (velocity) description.setLinvel(...velocity);
    if (angularVelocity) description.setAngvel(new Vector3(...angularVelocity));
    return description.setCanSleep(sleep).setSleeping(asleep);
  }

  function create(description, shape) {
    const body = world.createRigidBody(description);
    world.createCollider(colliderOf(shape), body);
    return body;
  }

  const rawSets = () => [world.broadPhase, world.narrowPhase, world.bodies, world.colliders].map(({ raw }) => raw);
  const hitParts = new Float32Array(13);
  const scratch = new Float32Array(4);
  const [position, rotation, scale, matrix] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1), new Matrix4()];
  function writeMatrix(handle) {
    const index = indexOf(handle);
    if (instanceIds[index] < 0) return;
    world.bodies.raw.rbTranslation(handle, scratch);
    position.fromArray(scratch);
    world.bodies.raw.rbRotation(handle, scratch);
    rotation.fromArray(scratch);
    meshes[meshIndices[index]].setMatrixAt(instanceIds[index], matrix.compose(position, rotation, scale));
  }

  return {
    raw: { world },
    save: () => world.takeSnapshot(),
    load(bytes) {
      const copy = RAPIER.World.restoreSnapshot(bytes);
      return () => copy.free();
    },
    add: (body) => create(describe(body).setTranslation(...body.position), body.shape),
    remove: (body) => world.removeRigidBody(body),
    addJoint: (joint, base, body) => addJoint(world, joint, base, body),
    addCharacter: (person) => addCharacter(world, person),
    addVehicle: (car, body) => addVehicle(world, car, body),
    addInstances(instances) {
      const description = describe(instances);
      forEachInstance(instances.mesh, (x, y, z, i) => {
        const index = indexOf(create(description.setTranslation(x, y, z), instances.shape).handle);
        meshIndices[index] = meshes.length;
        instanceIds[index] = i;
      });
      meshes.push(instances.mesh);
    },
    step: () =>
      world.physicsPipeline.step(
        world.gravity,
        world.integrationParameters,
        world.islands,
        world.broadPhase,
        world.narrowPhase,
        world.bodies,
        world.colliders,
        world.softBodies,
        world.impulseJoints,
        world.multibodyJoints,
        world.ccdSolver,
      ),
    sync() {
      world.islands.forEachActiveRigidBodyHandle(writeMatrix);
      markForUpload(meshes);
    },
    castEachRay({ lines, reach }, distances) {
      const { broadPhase, narrowPhase, bodies, colliders } = world;
      const [origin, direction] = [VectorOps.intoRaw(VectorOps.zeros()), VectorOps.intoRaw(VectorOps.zeros())];
      for (let i = 0; i < distances.length; i++) {
        setVector(origin, lines, 6 * i);
        setVector(direction, lines, 6 * i + 3);
        const hit = broadPhase.raw.castRay(
          narrowPhase.raw,
          bodies.raw,
          colliders.raw,
          origin,
          direction,
          reach,
          true,
          0,
        );
        distances[i] = hit ? hit.timeOfImpact() : Infinity;
        hit?.free();
      }
      origin.free();
      direction.free();
    },
    castEachShape({ lines, reach, shape }, distances) {
      const [trees, pairs, bodies, colliders] = rawSets();
      const [origin, direction] = [VectorOps.intoRaw(VectorOps.zeros()), VectorOps.intoRaw(VectorOps.zeros())];
      const geometry = rawShapeOf(shape);
      for (let i = 0; i < distances.length; i++) {
        setVector(origin, lines, 6 * i);
        setVector(direction, lines, 6 * i + 3);
        const hit = trees.castShape(pairs, bodies, colliders, origin, unturned, direction, geometry, 0, reach, true, 0);
        hit?.getComponents(hitParts);
        distances[i] = hit ? hitParts[0] : Infinity;
        hit?.free();
      }
      origin.free();
      direction.free();
    },
    overlapEach({ lines, shape }, counts) {
      const [trees, pairs, bodies, colliders] = rawSets();
      const [position, geometry] = [VectorOps.intoRaw(VectorOps.zeros()), rawShapeOf(shape)];
      let i = 0;
      const count = () => ++counts[i] > 0;
      for (counts.fill(0); i < counts.length; i++) {
        setVector(position, lines, 6 * i);
        trees.intersectionsWithShape(pairs, bodies, colliders, position, unturned, geometry, count, 0);
      }
      position.free();
    },
    positionOf: (body) => body.translation(new Vector3()).toArray(),
    quaternionOf: (body) => body.rotation(new Quaternion()).toArray(),
    velocityOf: (body) => body.linvel(new Vector3()).toArray(),
    spinOf: (body) => body.angvel(new Vector3()).toArray(),
    awakeCount: () => world.bodies.getAll().filter((body) => !body.isFixed() && !body.isSleeping()).length,
    memoryBytes: () => memory.buffer.byteLength,
  };
}

function setVector(vector, floats, at) {
  vector.x = floats[at];
  vector.y = floats[at + 1];
  vector.z = floats[at + 2];
}
