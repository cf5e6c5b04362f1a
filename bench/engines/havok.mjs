// Havok through its raw HP_* calls, with no Babylon.js. Rays and poses go through wasm memory, which spares the
// arrays that its bindings would otherwise build for every argument and result.

import HavokPhysics from '@babylonjs/havok';
import { grid, hull, timestep } from '../scenes/parts.mjs';
import {
  bytesAt,
  copyTransform,
  forEachInstance,
  heightsAlongZ,
  markForUpload,
  noRotation,
  oncePerShape,
} from './shared.mjs';

export const wasmBytes = await bytesAt(import.meta.resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm'));
const havok = await HavokPhysics({ wasmBinary: wasmBytes });

const zero = [0, 0, 0];
const noBody = [0n];

/** A RayCastInput is a start, an end, two filter masks, a trigger flag and a body to ignore. */
const rayInputWords = 12;
const rayMasksAt = 6;
/** More than a RayCastResult takes. It begins with the fraction. */
const rayResultWords = 32;

function copyToHeap(array) {
  const address = havok._malloc(array.byteLength);
  havok.HEAPU8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
  return address;
}

function withHeapCopies(arrays, use) {
  const addresses = arrays.map(copyToHeap);
  const result = use(...addresses);
  for (const address of addresses) havok._free(address);
  return result;
}

const axisEnds = (height) => [-0.5, 0.5].map((end) => [0, end * height, 0]);

/** A box the size of a die falls through the floor, where the hull of its corners does not. */
function boxShape({ size }) {
  if (Math.max(...size) > 0.03) return havok.HP_Shape_CreateBox(zero, noRotation, size);
  return geometries.hull(hull(grid(2, 2, 2, (x, y, z) => [x, y, z].map((end, axis) => (end - 0.5) * size[axis]))));
}

const geometries = {
  box: boxShape,
  sphere: ({ radius }) => havok.HP_Shape_CreateSphere(zero, radius),
  capsule: ({ radius, height }) => havok.HP_Shape_CreateCapsule(...axisEnds(height), radius),
  cylinder: ({ radius, height }) => havok.HP_Shape_CreateCylinder(...axisEnds(height), radius),
  hull: ({ points }) => withHeapCopies([points], (at) => havok.HP_Shape_CreateConvexHull(at, points.length / 3)),
  compound({ parts }) {
    const made = havok.HP_Shape_CreateContainer();
    for (const { shape, offset } of parts)
      havok.HP_Shape_AddChild(made[1], shapeOf(shape), [offset, noRotation, [1, 1, 1]]);
    return made;
  },
  mesh: ({ positions, indices }) =>
    withHeapCopies([positions, indices], (vertices, triangles) =>
      havok.HP_Shape_CreateMesh(vertices, positions.length / 3, triangles, indices.length / 3),
    ),
  heightfield(field) {
    const { samples, width } = field;
    const scale = [width / (samples - 1), 1, width / (samples - 1)];
    return withHeapCopies([heightsAlongZ(field)], (at) =>
      havok.HP_Shape_CreateHeightField(samples, samples, scale, at),
    );
  },
};

const shapeOf = oncePerShape((shape) => {
  const [, id] = geometries[shape.kind](shape);
  const { friction, restitution, density } = shape;
  const { GEOMETRIC_MEAN, MAXIMUM } = havok.MaterialCombine;
  havok.HP_Shape_SetMaterial(id, [friction, friction, restitution, GEOMETRIC_MEAN, MAXIMUM]);
  havok.HP_Shape_SetDensity(id, density);
  return id;
});

const massOf = oncePerShape((shape) => havok.HP_Shape_BuildMassProperties(shapeOf(shape))[1]);

/** Havok limits and drives each angle on its own, so its cone is a pyramid. */
function addJoint({ baseAnchor, anchor, muscle }, base, body) {
  const { LINEAR_X, LINEAR_Y, LINEAR_Z, ANGULAR_X, ANGULAR_Y, ANGULAR_Z } = havok.ConstraintAxis;
  const { LIMITED, LOCKED } = havok.ConstraintAxisLimitMode;
  const [, joint] = havok.HP_Constraint_Create();
  havok.HP_Constraint_SetParentBody(joint, base);
  havok.HP_Constraint_SetChildBody(joint, body);
  havok.HP_Constraint_SetAnchorInParent(joint, baseAnchor, [1, 0, 0], [0, 1, 0]);
  havok.HP_Constraint_SetAnchorInChild(joint, anchor, [1, 0, 0], [0, 1, 0]);
  for (const axis of [LINEAR_X, LINEAR_Y, LINEAR_Z]) havok.HP_Constraint_SetAxisMode(joint, axis, LOCKED);
  for (const axis of muscle ? [ANGULAR_X, ANGULAR_Y, ANGULAR_Z] : []) {
    const [min, max] = axis === ANGULAR_X ? muscle.twist : [-muscle.swing, muscle.swing];
    havok.HP_Constraint_SetAxisMode(joint, axis, min === max ? LOCKED : LIMITED);
    if (min === max) continue;
    havok.HP_Constraint_SetAxisMinLimit(joint, axis, min);
    havok.HP_Constraint_SetAxisMaxLimit(joint, axis, max);
    havok.HP_Constraint_SetAxisMotorType(joint, axis, havok.ConstraintMotorType.SPRING_FORCE);
    havok.HP_Constraint_SetAxisMotorStiffness(joint, axis, muscle.stiffness);
    havok.HP_Constraint_SetAxisMotorDamping(joint, axis, muscle.damping);
    havok.HP_Constraint_SetAxisMotorMaxForce(joint, axis, muscle.maxForce);
  }
  havok.HP_Constraint_SetEnabled(joint, 1);
  return (angle) => havok.HP_Constraint_SetAxisMotorPositionTarget(joint, ANGULAR_X, angle);
}

export function createSimulation({ gravity, sleep }) {
  const [, world] = havok.HP_World_Create();
  havok.HP_World_SetGravity(world, [0, -gravity, 0]);
  const dynamicBodies = new Set();
  const meshes = [];
  const transformOffsets = [];
  const rayInput = copyToHeap(new Int32Array(rayInputWords).fill(-1, rayMasksAt, rayMasksAt + 2));
  const rayResult = copyToHeap(new Int32Array(rayResultWords));
  const [closest, many] = [1, 32].map((capacity) => havok.HP_QueryCollector_Create(capacity)[1]);

  function create(data, position) {
    const { shape, quaternion = noRotation, velocity, angularVelocity, isStatic, isKinematic, asleep = false } = data;
    const [, body] = havok.HP_Body_Create();
    havok.HP_Body_SetShape(body, shapeOf(shape));
    havok.HP_Body_SetQTransform(body, [position, quaternion]);
    havok.HP_Body_SetMotionType(body, havok.MotionType[isStatic ? 'STATIC' : isKinematic ? 'KINEMATIC' : 'DYNAMIC']);
    if (!isStatic) {
      havok.HP_Body_SetMassProperties(body, massOf(shape));
      havok.HP_Body_SetAngularDamping(body, 0);
      dynamicBodies.add(body);
    }
    havok.HP_World_AddBody(world, body, asleep);
    if (!isStatic && !sleep) havok.HP_Body_SetActivationControl(body, havok.ActivationControl.ALWAYS_ACTIVE);
    if (velocity) havok.HP_Body_SetLinearVelocity(body, velocity);
    if (angularVelocity) havok.HP_Body_SetAngularVelocity(body, angularVelocity);
    return body;
  }

  return {
    raw: { havok, world },
    add: (body) => create(body, body.position),
    remove(body) {
      dynamicBodies.delete(body);
      havok.HP_World_RemoveBody(world, body);
      havok.HP_Body_Release(body);
    },
    addJoint,
    addInstances(instances) {
      // Ground that is still new at a step wakes everything on it.
      if (instances.asleep) havok.HP_World_Step(world, timestep);
      const offsets = new Int32Array(instances.mesh.count);
      forEachInstance(instances.mesh, (x, y, z, i) => {
        offsets[i] = havok.HP_Body_GetWorldTransformOffset(create(instances, [x, y, z]))[1] / 4;
      });
      meshes.push(instances.mesh);
      transformOffsets.push(offsets);
    },
    step: () => havok.HP_World_Step(world, timestep),
    // Havok has no list of awake bodies, and copying a sleeper's matrix is cheaper than asking whether it sleeps.
    sync() {
      const buffer = havok.HP_World_GetBodyBuffer(world)[1] / 4;
      const heap = havok.HEAPF32;
      for (const [m, offsets] of transformOffsets.entries()) {
        const matrices = meshes[m].instanceMatrix.array;
        for (let i = 0; i < offsets.length; i++) copyTransform(heap, buffer + offsets[i], matrices, 16 * i);
      }
      markForUpload(meshes);
    },
    castEachRay({ lines, reach }, distances) {
      const worldAddress = Number(world[0]);
      const start = rayInput / 4;
      for (let i = 0; i < distances.length; i++) {
        const heap = havok.HEAPF32;
        for (let axis = 0; axis < 3; axis++) {
          heap[start + axis] = lines[6 * i + axis];
          heap[start + 3 + axis] = lines[6 * i + axis] + reach * lines[6 * i + 3 + axis];
        }
        const hits = havok.HP_World_CastRay(worldAddress, rayInput, rayResult, 1);
        distances[i] = hits > 0 ? reach * havok.HEAPF32[rayResult / 4] : Infinity;
      }
    },
    castEachShape({ lines, reach, shape }, distances) {
      const [start, end] = [
        [0, 0, 0],
        [0, 0, 0],
      ];
      const query = [shapeOf(shape), noRotation, start, end, false, noBody];
      for (let i = 0; i < distances.length; i++) {
        for (let axis = 0; axis < 3; axis++) {
          start[axis] = lines[6 * i + axis];
          end[axis] = start[axis] + reach * lines[6 * i + 3 + axis];
        }
        havok.HP_World_ShapeCastWithCollector(world, closest, query);
        const hits = havok.HP_QueryCollector_GetNumHits(closest)[1];
        distances[i] = hits > 0 ? reach * havok.HP_QueryCollector_GetShapeCastResult(closest, 0)[1][0] : Infinity;
      }
    },
    overlapEach({ lines, shape }, counts) {
      const position = [0, 0, 0];
      const query = [shapeOf(shape), position, noRotation, 0, false, noBody];
      for (let i = 0; i < counts.length; i++) {
        for (let axis = 0; axis < 3; axis++) position[axis] = lines[6 * i + axis];
        havok.HP_World_ShapeProximityWithCollector(world, many, query);
        counts[i] = havok.HP_QueryCollector_GetNumHits(many)[1];
      }
    },
    positionOf: (body) => havok.HP_Body_GetPosition(body)[1],
    quaternionOf: (body) => havok.HP_Body_GetOrientation(body)[1],
    velocityOf: (body) => havok.HP_Body_GetLinearVelocity(body)[1],
    spinOf: (body) => havok.HP_Body_GetAngularVelocity(body)[1],
    awakeCount: () =>
      [...dynamicBodies].filter((body) => havok.HP_Body_GetActivationState(body)[1] === havok.ActivationState.ACTIVE)
        .length,
    memoryBytes: () => havok.HEAPU8.length,
  };
}
