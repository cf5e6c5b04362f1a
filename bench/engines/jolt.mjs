// Jolt's multithreaded build, its only one with SIMD, used without locks. Its memory is fixed, so views on the heap
// stay valid. A process that makes many worlds disposes of them.

import initJolt from 'jolt-physics/wasm-multithread';
import { timestep } from '../scenes/parts.mjs';
import { addCharacter } from './jolt-character.mjs';
import { queriesOf } from './jolt-queries.mjs';
import { addVehicle } from './jolt-vehicle.mjs';
import { bytesAt, copyTransform, forEachInstance, markForUpload, noRotation, oncePerShape } from './shared.mjs';

export const wasmBytes = await bytesAt(import.meta.resolve('jolt-physics/jolt-physics.multithread.wasm.wasm'));
const Jolt = await initJolt();

const [staticLayer, movingLayer, layerCount] = [0, 1, 2];
/** Jolt's own default rounding of boxes and cylinders, in metres. */
const convexRadius = 0.05;
/** A BodyID holds the body's index in its low 23 bits. */
const bodyIndexMask = 0x7fffff;
/** Room for constraints comes out of a fixed 10 MB allocator each step, and Jolt aborts when that runs out. */
const mostContactConstraints = 18_000;
const zero = [0, 0, 0];

const vector = new Jolt.Vec3();
function temporaryVector(x, y, z) {
  vector.Set(x, y, z);
  return vector;
}

const componentsOf = (v) => [v.GetX(), v.GetY(), v.GetZ()];

/** Sizes one of Jolt's arrays and gives the word at which its elements start. */
function sizeList(list, count) {
  list.resize(count);
  return Jolt.getPointer(list.at(0)) / 4;
}

function hullShape({ points }) {
  const settings = new Jolt.ConvexHullShapeSettings();
  for (let i = 0; i < points.length; i += 3) settings.mPoints.push_back(temporaryVector(...points.subarray(i, i + 3)));
  return Jolt.castObject(settings.Create().Get(), Jolt.ConvexShape);
}

function meshShape({ positions, indices }) {
  const settings = new Jolt.MeshShapeSettings();
  Jolt.HEAPF32.set(positions, sizeList(settings.mTriangleVertices, positions.length / 3));
  const triangles = settings.mIndexedTriangles;
  const first = sizeList(triangles, indices.length / 3);
  const stride = Jolt.getPointer(triangles.at(1)) / 4 - first;
  const heap = Jolt.HEAPU32.fill(0, first, first + (stride * indices.length) / 3);
  for (let i = 0; i < indices.length; i++) heap[first + stride * Math.floor(i / 3) + (i % 3)] = indices[i];
  return settings.Create().Get();
}

function heightfieldShape({ heights, samples, width }) {
  const settings = new Jolt.HeightFieldShapeSettings();
  settings.mOffset.Set(-width / 2, 0, -width / 2);
  settings.mScale.Set(width / (samples - 1), 1, width / (samples - 1));
  settings.mSampleCount = samples;
  settings.mHeightSamples.resize(heights.length);
  Jolt.HEAPF32.set(heights, Jolt.getPointer(settings.mHeightSamples.data()) / 4);
  return settings.Create().Get();
}

function compoundShape({ parts }) {
  const settings = new Jolt.StaticCompoundShapeSettings();
  const unturned = new Jolt.Quat(...noRotation);
  for (const { shape, offset } of parts) {
    const part = settingsOf(shape).GetShape();
    settings.AddShapeShape(temporaryVector(...offset), unturned, part, 0);
  }
  return settings.Create().Get();
}

/** A thin shape has no room for the default rounding. */
const roundingOf = (...sides) => Math.min(convexRadius, Math.min(...sides) / 4);

const geometries = {
  box: ({ size }) => new Jolt.BoxShape(temporaryVector(...size.map((side) => side / 2)), roundingOf(...size)),
  sphere: ({ radius }) => new Jolt.SphereShape(radius),
  capsule: ({ radius, height }) => new Jolt.CapsuleShape(height / 2, radius),
  cylinder: ({ radius, height }) => new Jolt.CylinderShape(height / 2, radius, roundingOf(height, 2 * radius)),
  hull: hullShape,
  compound: compoundShape,
  mesh: meshShape,
  heightfield: heightfieldShape,
};

const settingsOf = oncePerShape((shape) => {
  const geometry = geometries[shape.kind](shape);
  if (!['compound', 'mesh', 'heightfield'].includes(shape.kind)) geometry.SetDensity(shape.density);
  const settings = new Jolt.BodyCreationSettings();
  settings.SetShape(geometry);
  settings.mFriction = shape.friction;
  settings.mRestitution = shape.restitution;
  settings.mLinearDamping = 0;
  settings.mAngularDamping = 0;
  return settings;
});

function describe({ shape, quaternion = noRotation, velocity = zero, angularVelocity = zero, isStatic, isKinematic }) {
  const settings = settingsOf(shape);
  settings.mRotation.Set(...quaternion);
  settings.mLinearVelocity.Set(...velocity);
  settings.mAngularVelocity.Set(...angularVelocity);
  settings.mMotionType = Jolt[`EMotionType_${isStatic ? 'Static' : isKinematic ? 'Kinematic' : 'Dynamic'}`];
  // A turntable that is small and slow would doze off.
  settings.mAllowSleeping = !isKinematic;
  settings.mObjectLayer = isStatic ? staticLayer : movingLayer;
  return settings;
}

const activationOf = ({ asleep }) => (asleep ? Jolt.EActivation_DontActivate : Jolt.EActivation_Activate);

function createInterface({ bodyCount, awakeCount, threads = 1 }) {
  const pairs = new Jolt.ObjectLayerPairFilterTable(layerCount);
  const trees = new Jolt.BroadPhaseLayerInterfaceTable(layerCount, layerCount);
  for (const layer of [staticLayer, movingLayer]) {
    pairs.EnableCollision(layer, movingLayer);
    trees.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  }
  const settings = new Jolt.JoltSettings();
  settings.mMaxWorkerThreads = threads - 1;
  settings.mMaxBodies = bodyCount;
  // A body in a packed pile has at most 26 neighbours, and shares each pair with one of them.
  settings.mMaxBodyPairs = 1024 + 13 * awakeCount;
  settings.mMaxContactConstraints = Math.min(settings.mMaxBodyPairs, mostContactConstraints);
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = trees;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    trees,
    layerCount,
    pairs,
    layerCount,
  );
  return new Jolt.JoltInterface(settings);
}

function setMotor(motor, { stiffness, damping, maxForce }) {
  const mMode = Jolt.ESpringMode_StiffnessAndDamping;
  Object.assign(motor.mSpringSettings, { mMode, mStiffness: stiffness, mDamping: damping });
  Object.assign(motor, { mMinTorqueLimit: -maxForce, mMaxTorqueLimit: maxForce });
}

/** Jolt's joints do not keep their bodies from colliding: a table of pairs does. */
function jointAdder(system, { bodyCount, jointCount }) {
  const filter = new Jolt.GroupFilterTable(Math.min(2 * jointCount, bodyCount));
  const places = new Map();
  function placeOf(body) {
    if (!places.has(body)) {
      body.GetCollisionGroup().SetGroupFilter(filter);
      body.GetCollisionGroup().SetGroupID(0);
      body.GetCollisionGroup().SetSubGroupID(places.size);
      places.set(body, places.size);
    }
    return places.get(body);
  }

  return ({ baseAnchor, anchor, muscle }, base, body) => {
    filter.DisableCollision(placeOf(base), placeOf(body));
    // Each constraint's default axes are alike in both bodies, and a swing-twist constraint's are already along x.
    const kind = !muscle ? 'Point' : muscle.swing === 0 ? 'Hinge' : 'SwingTwist';
    const settings = new Jolt[`${kind}ConstraintSettings`]();
    const point = kind === 'SwingTwist' ? 'mPosition' : 'mPoint';
    settings.mSpace = Jolt.EConstraintSpace_LocalToBodyCOM;
    settings[`${point}1`].Set(...baseAnchor);
    settings[`${point}2`].Set(...anchor);
    const create = () => {
      const joint = settings.Create(base, body);
      system.AddConstraint(joint);
      return Jolt.castObject(joint, Jolt[`${kind}Constraint`]);
    };
    if (!muscle) return create();

    if (kind === 'Hinge') {
      for (const axis of [settings.mHingeAxis1, settings.mHingeAxis2]) axis.Set(1, 0, 0);
      for (const axis of [settings.mNormalAxis1, settings.mNormalAxis2]) axis.Set(0, 1, 0);
      [settings.mLimitsMin, settings.mLimitsMax] = muscle.twist;
      setMotor(settings.mMotorSettings, muscle);
      const hinge = create();
      hinge.SetMotorState(Jolt.EMotorState_Position);
      return (angle) => hinge.SetTargetAngle(angle);
    }
    settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = muscle.swing;
    [settings.mTwistMinAngle, settings.mTwistMaxAngle] = muscle.twist;
    for (const motor of [settings.mSwingMotorSettings, settings.mTwistMotorSettings]) setMotor(motor, muscle);
    const socket = create();
    socket.SetSwingMotorState(Jolt.EMotorState_Position);
    socket.SetTwistMotorState(Jolt.EMotorState_Position);
    const target = new Jolt.Quat(0, 0, 0, 1);
    return (angle) => {
      target.Set(Math.sin(angle / 2), 0, 0, Math.cos(angle / 2));
      socket.SetTargetOrientationCS(target);
    };
  };
}

export function createSimulation(settings) {
  const jolt = createInterface(settings);
  const system = jolt.GetPhysicsSystem();
  const bodies = system.GetBodyInterfaceNoLock();
  system.SetGravity(temporaryVector(0, -settings.gravity, 0));
  const physicsSettings = system.GetPhysicsSettings();
  physicsSettings.mAllowSleeping = settings.sleep;
  for (const length of ['mSpeculativeContactDistance', 'mPenetrationSlop', 'mPointVelocitySleepThreshold']) {
    physicsSettings[length] *= settings.lengthScale ?? 1;
  }
  system.SetPhysicsSettings(physicsSettings);
  const meshes = [];
  const instancesByIndex = new Array(settings.bodyCount);
  const awake = new Jolt.BodyIDVector();

  return {
    raw: { Jolt, system },
    add(data) {
      const description = describe(data);
      description.mPosition.Set(...data.position);
      const body = bodies.CreateBody(description);
      bodies.AddBody(body.GetID(), activationOf(data));
      return body;
    },
    remove(body) {
      bodies.RemoveBody(body.GetID());
      bodies.DestroyBody(body.GetID());
    },
    addJoint: settings.jointCount > 0 ? jointAdder(system, settings) : undefined,
    addCharacter: (person) => addCharacter(Jolt, jolt, movingLayer, person),
    addVehicle: (car, body) => addVehicle(Jolt, system, movingLayer, car, body),
    addInstances(instances) {
      const { mesh } = instances;
      const description = describe(instances);
      const position = description.mPosition;
      const ids = new Jolt.ArrayBodyID();
      ids.reserve(mesh.count);
      forEachInstance(mesh, (x, y, z, instanceId) => {
        position.Set(x, y, z);
        const body = bodies.CreateBody(description);
        const id = body.GetID();
        ids.push_back(id);
        instancesByIndex[id.GetIndex()] = { body, mesh, instanceId };
      });
      const prepared = bodies.AddBodiesPrepare(ids.data(), mesh.count);
      bodies.AddBodiesFinalize(ids.data(), mesh.count, prepared, activationOf(instances));
      Jolt.destroy(ids);
      meshes.push(mesh);
    },
    finishBuilding: () => system.OptimizeBroadPhase(),
    step: () => jolt.Step(timestep, 1),
    sync() {
      system.GetActiveBodies(Jolt.EBodyType_RigidBody, awake);
      const count = awake.size();
      if (count === 0) return;
      const first = Jolt.getPointer(awake.at(0)) / 4;
      for (let i = 0; i < count; i++) {
        const instance = instancesByIndex[Jolt.HEAPU32[first + i] & bodyIndexMask];
        if (!instance) continue;
        const transform = Jolt.getPointer(instance.body.GetWorldTransform()) / 4;
        copyTransform(Jolt.HEAPF32, transform, instance.mesh.instanceMatrix.array, 16 * instance.instanceId);
      }
      markForUpload(meshes);
    },
    ...queriesOf(Jolt, system, (shape) => settingsOf(shape).GetShape()),
    positionOf: (body) => componentsOf(body.GetPosition()),
    quaternionOf(body) {
      const rotation = body.GetRotation();
      return [rotation.GetX(), rotation.GetY(), rotation.GetZ(), rotation.GetW()];
    },
    velocityOf: (body) => componentsOf(body.GetLinearVelocity()),
    spinOf: (body) => componentsOf(body.GetAngularVelocity()),
    dispose: () => Jolt.destroy(jolt),
    awakeCount: () => system.GetNumActiveBodies(Jolt.EBodyType_RigidBody),
    memoryBytes: () => jolt.sGetTotalMemory() - jolt.sGetFreeMemory(),
  };
}
