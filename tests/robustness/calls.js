// A valid use of every public call, with every option, which coverage.test.js checks. `target.method` is called on what
// the stage `s` has by that name, `target.property=` is set, and any other name is that of an export.
import * as bvh from '@engine/bvh';
import { createWorld as createCoreWorld } from '@engine/core';
import * as gltf from '@engine/gltf';
import { readGLTF } from '@engine/gltf/node';
import * as particles from '@engine/particles';
import * as engine from '@engine/three';
import * as worker from '@engine/worker';
import * as THREE from 'three';
import * as valid from './valid.js';

const functions = {
  ...{ ...engine, ...bvh, ...gltf, ...particles, ...worker },
  createCoreWorld,
  readGLTF,
  InstancedProp: (...args) => new engine.InstancedProp(...args),
  PhysicsHelper: (world) => new engine.PhysicsHelper(world),
};

/** Stands for the keys of what `values` gives, which need no real stage. */
const anyStage = new Proxy({}, { get: () => () => 0 });
const setters = (target, values) =>
  Object.keys(values(anyStage)).map((key) => [`${target}.${key}=`, (s) => [values(s)[key]]]);
const each = (target, methods, args) => methods.split(' ').map((method) => [`${target}.${method}`, args]);
const getters = (target, methods) => each(target, methods, () => [new THREE.Vector4()]);
const eventNames = ['contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit', 'sleep', 'wake', 'jointBreak'];
const listener = (s) => [s.pick(eventNames), () => s.meddle()];

/** These need no world. */
export const freeCalls = [
  ['createWorld', (s) => [valid.worldOptions(s)]],
  ['createCoreWorld', (s) => [valid.worldOptions(s)]],
  ['createWorkerWorld', (s) => [{ ...valid.worldOptions(s), workerUrl: s.files.worker }]],
  ['loadWorld', (s) => [s.saved, valid.loadOptions(s)]],
  ['loadWorkerWorld', (s) => [s.saved, { ...valid.loadOptions(s), workerUrl: s.files.worker }]],
  ['readGLTF', (s) => [s.files.model, { root: s.files.folder }]],
  ['sphere', () => [1]],
  ['box', () => [1, 2, 3]],
  ['plane', () => []],
  ['shape.equals', () => [engine.box(1, 1, 1)]],
  ...['capsule', 'cylinder', 'cone'].map((name) => [name, () => [1, 2]]),
  ['convexHull', () => [valid.tetrahedron(), { maxCorners: 8 }]],
  ['convexHull', (s) => [s.list(5, () => new THREE.Vector3(...s.vector()))]],
  ['triangleMesh', () => [{ positions: valid.tetrahedron(), indices: [0, 1, 2, 1, 2, 3], surfaceIndices: [0, 1] }]],
  ['triangleMesh', () => [{ positions: new Float32Array(valid.tetrahedron()), indices: Uint16Array.of(0, 1, 2) }]],
  ['triangleMesh', () => [new THREE.BoxGeometry()]],
  ['heightfield', (s) => [{ ...valid.hills(s), holes: [0, 1, 0, 0], thickness: 2, surfaceIndices: [0, 1, 2, 0] }]],
  [
    'heightfield',
    () => [
      {
        geometry: new THREE.PlaneGeometry(4, 4, 2, 2),
        holes: [0, 1, 0, 0],
        thickness: 2,
        surfaceIndices: [0, 1, 2, 0],
      },
    ],
  ],
  [
    'heightfield',
    () => [
      {
        image: { data: [0, 1, 1, 0], width: 2, height: 2 },
        width: 4,
        depth: 4,
        minHeight: -1,
        maxHeight: 1,
        holes: [0],
        surfaceIndices: [1],
        thickness: 2,
      },
    ],
  ],
  ['convexParts', () => [new THREE.TetrahedronGeometry(), { maxParts: 1, ...valid.selection() }]],
  ['convexParts', (s) => [valid.mesh(s, new THREE.TetrahedronGeometry())]],
  ['InstancedProp', (s) => [valid.mesh(s).translateX(1), 2]],
  ...each('prop', 'getMatrixAt setMatrixAt', () => [1, new THREE.Matrix4()]),
  ...each('prop', 'getColorAt setColorAt', () => [1, new THREE.Color()]),
  ...each('prop', 'clone dispose', () => []),
  ['prop.count=', () => [2]],
  ['bake', (s) => [s.terrain.shape]],
  ['loadBaked', (s) => [s.baked]],
];

export const worldCalls = [
  ['world.addBody', (s) => [{ ...valid.body(s), position: s.place(), quaternion: s.quaternion() }]],
  ['world.addBody', (s) => [{ shape: s.solid(), position: s.place() }]],
  ['world.addBody', (s) => [{ shape: bvh.heightfield(valid.hills(s)), type: s.pick(['static', 'kinematic']) }]],
  ['world.add', (s) => [valid.mesh(s), valid.object(s)]],
  ['world.addInstances', (s) => [valid.instancedMesh(s), valid.object(s)]],
  ['world.addInstances', (s) => [[valid.instancedMesh(s), valid.instancedMesh(s)], () => ({ mass: 2 })]],
  ['world.addInstances', (s) => [valid.prop(s), valid.object(s)]],
  [
    'world.addCharacter',
    (s) => [
      {
        ...{ radius: 0.3, height: 1.8, position: s.place(), stepHeight: 0.3, maxSlope: 1, mass: 70, pushForce: 500 },
        ...{ acceleration: 20, airAcceleration: 5, grip: 8 },
        ...{ ...valid.layers(s), object: valid.mesh(s), userData: 'mine' },
      },
    ],
  ],
  ['world.addVehicle', (s) => [valid.vehicle(s, { topSpeed: s.number(5, 50) })]],
  ['world.addVehicle', (s) => [valid.vehicle(s, { gears: [12, 6] })]],
  ...valid.jointTypes.map((kind) => [
    'world.addJoint',
    (s) => [{ ...valid.jointOptions(s, kind), ...valid.breaking(s), userData: 'mine' }],
  ]),
  ['world.bodyOf', (s) => [s.instances.at(0).object, 0]],
  ['world.setGravity', (s) => [[s.number(-2, 2), -10, 0]]],
  ...each('world', 'bodies joints characters vehicles', () => []),
  ['world.bodyById', () => [3]],
  ['world.explode', (s) => [{ center: s.place(), radius: s.number(1, 9), impulse: 50, collidesWith: ['default'] }]],
  ['world.setSleep', () => [valid.sleep()]],
  ['world.setCollisionEnabled', (s) => [s.body, s.other, s.chance(0.5)]],
  ['world.update', (s) => [s.number(0, 0.1)]],
  ...each('world', 'fixedStep sync hash', () => []),
  ...each('world', 'castRay castRayAny castRayAll', (s) => [s.place(), s.vector(), valid.query(s)]),
  ['world.castRay', (s) => [s.place(), s.vector(), valid.query(s), { point: new THREE.Vector3() }]],
  ['world.castRay', (s) => [new THREE.Vector3(...s.place()), new THREE.Vector3(0, -1, 0)]],
  ['world.castRays', (s) => [new Float32Array([...s.place(), ...s.vector()]), valid.query(s)]],
  ['world.castShape', (s) => [s.solid(), s.place(), s.vector(), valid.shapeQuery(s)]],
  ['world.overlap', (s) => [s.solid(), s.place(), valid.shapeQuery(s)]],
  ['world.penetrations', (s) => [s.solid(), s.place(), valid.shapeQuery(s)]],
  ['world.closestPoint', (s) => [s.place(), valid.query(s)]],
  ['world.on', listener],
  ['world.use', (s) => [{ beforeStep: () => s.meddle(), afterStep: () => s.meddle(), dispose() {} }]],
  ['world.snapshot', (s) => [s.world.snapshot()]],
  ['world.save', (s) => [{ shapes: { ground: s.terrain.shape }, scenery: false }]],
  ['world.instancesOf', (s) => [s.instances.at(0).object]],
  ['world.restore', (s) => [s.snapshot]],
  ...getters('world', 'getGravity'),
  ...setters('world', (s) => ({ impactThreshold: s.number(0, 3) })),
  ...setters('world', (s) => ({ substeps: s.pick([2, 4, 8]), maxStepsPerFrame: 3, profiling: s.chance(0.5) })),
  ['rayHits.bodyAt', () => [0]],

  ...getters('body', 'getPosition getQuaternion getScale getVelocity getAngularVelocity getCenterOfMass getInertia'),
  ...getters('body', 'getGravity getInertiaRotation getDrawnPosition getDrawnQuaternion'),
  ...each('body', 'setVelocity setAngularVelocity applyTorque applyAngularImpulse', (s) => [s.vector(20)]),
  ...each('body', 'applyForce applyImpulse', (s) => [s.vector(100), s.place()]),
  ...each('body', 'sleep wake getJoints getContacts remove', () => []),
  ['body.getVelocityAt', (s) => [s.place(), new THREE.Vector4()]],
  ['body.setGravity', (s) => [s.vector(10)]],
  ['body.setPosition', (s) => [s.place()]],
  ['body.setQuaternion', (s) => [s.quaternion()]],
  ['body.setQuaternion', (s) => [new THREE.Quaternion(...s.quaternion())]],
  ['body.setScale', (s) => [s.scale()]],
  ['body.setMass', (s) => [valid.mass(s)]],
  ['body.addCollider', (s) => [valid.collider(s)]],
  [
    'body.refit',
    (s) => [
      {
        ...valid.collider(s),
        shape: 'auto',
        colliders: [valid.collider(s)],
        filter: () => true,
        proxies: true,
        replaces: [s.collider],
      },
    ],
  ],
  ['body.addBehavior', (s) => [() => s.meddle()]],
  ['body.on', listener],
  ...setters('body', valid.tuning),
  ['body.userData=', () => ['mine']],
  ['lift.moveTo', (s) => [s.place(), s.quaternion()]],

  ...getters('collider', 'getOffset getRotation getSurfaceVelocity getOneWay'),
  ['collider.setShape', (s) => [s.solid()]],
  ['collider.setOffset', (s) => [s.vector()]],
  ['collider.setRotation', (s) => [s.quaternion()]],
  ['collider.setSurfaceVelocity', (s) => [s.vector()]],
  ['collider.setOneWay', () => [[0, 1, 0]]],
  ['collider.remove', () => []],
  ...setters('collider', (s) => ({ ...valid.surface(s), density: s.number(1, 2000) })),
  ...setters('collider', (s) => ({ water: valid.water(s), surfaces: valid.surfaces(s) })),

  ...valid.jointTypes.flatMap((kind) => setters(kind, valid.joints[kind][0])),
  ...setters('hinge', valid.breaking),
  ...getters('hinge', 'getForce getTorque getAnchor getBaseAnchor'),
  ...getters('generic', 'getTranslation getAngles getRotation'),
  ...['ball', 'generic'].map((kind) => [`${kind}.setDriveTarget`, (s) => [s.quaternion()]]),
  ['world.getDriveTargets', (s) => [[s.ball], new Float32Array(4)]],
  ['world.setDriveTargets', (s) => [[s.ball], s.quaternion()]],
  ['drag.setTarget', (s) => [s.place()]],
  ['drag.setTarget', (s) => [s.place(), s.quaternion()]],
  ['hinge.userData=', () => ['mine']],
  ['hinge.remove', () => []],

  ...getters('character', 'getPosition getVelocity getGroundNormal'),
  ['character.setPosition', (s) => [s.place()]],
  ['character.setVelocity', (s) => [s.vector(5)]],
  ['character.jump', () => [4]],
  ['character.dropThrough', () => []],
  ['character.remove', () => []],
  ...setters('character', () => ({ stepHeight: 0.2, maxSlope: 0.7, pushForce: 100 })),
  ...setters('character', () => ({ acceleration: 10, airAcceleration: 2, grip: 4, height: 1.2 })),

  ...setters('vehicle', valid.controls),
  ...getters('tyre', 'getGroundPoint getGroundNormal'),
  ['vehicle.remove', () => []],

  ['instances.at', () => [0]],
  ...each('instances', 'getPositions getQuaternions getVelocities getAngularVelocities', () => [
    new Float32Array(4),
    [0],
  ]),
  ...each('instances', 'setVelocities setAngularVelocities', (s) => [s.vector(), [0]]),
  ...each('instances', 'applyForces applyTorques applyImpulses applyAngularImpulses', (s) => [s.vector(), [0]]),
  ['instances.setPositions', (s) => [s.place(), [0]]],
  ['instances.setQuaternions', (s) => [s.quaternion(), [0]]],
  [
    'instances.spawn',
    (s) => [{ ...valid.object(s), position: s.place(), quaternion: s.quaternion(), color: 'red', geometryId: 0 }],
  ],
  ['instances.setDefaults', (s) => [valid.object(s)]],
  ['instances.remove', () => []],

  [
    'addScenery',
    (s) => [
      s.world,
      new THREE.Group().add(valid.mesh(s), valid.instancedMesh(s)),
      {
        ...valid.surface(s),
        ...valid.extras(s),
        type: s.pick(['static', 'kinematic']),
        filter: () => true,
        perMesh() {},
        proxies: true,
        userData: 'mine',
      },
    ],
  ],
  ['scenery.remove', () => []],
  [
    'setHeights',
    (s) => [
      s.terrain,
      { column: 1, row: 1, columns: 2, rows: 2, heights: s.list(4, () => s.number(-1, 1)), holes: [0] },
    ],
  ],
  ['toGeometry', (s) => [s.terrain]],
  ['PhysicsHelper', (s) => [s.world]],
  ...each('helper', 'update updateMatrixWorld clone dispose', () => []),
  ...setters('helper', () => ({ showColliders: true, showContacts: true, showJoints: true, showBounds: true })),
  ['addGLTF', (s) => [s.world, s.gltf]],
  ['gltfPhysics.remove', () => []],

  [
    'addRagdoll',
    (s) => [
      s.world,
      valid.creature(),
      {
        ...{
          mass: 20,
          strength: 0.5,
          balance: 0.5,
          bones: ['trunk', 'neck'],
          velocity: s.vector(),
          ...valid.layers(s),
        },
        ...{ type: s.pick(['dynamic', 'dynamic', 'kinematic']), friction: 0.5, restitution: 0.1, userData: 'mine' },
        ...{ linearDamping: 0.1, angularDamping: 0.1, gravityScale: 1, canSleep: true },
      },
    ],
  ],
  ['addRagdoll', (s) => [s.world, valid.skeletonOf(valid.creature())]],
  ...each('ragdoll', 'reset remove', () => []),
  ['ragdoll.getDriveTargets', (s) => [new Float32Array(4 * s.ragdoll.joints.length)]],
  ['ragdoll.setDriveTargets', (s) => [s.ragdoll.joints.flatMap(() => s.quaternion())]],
  ['ragdollsOf', (s) => [s.world]],
  ...setters('ragdoll', (s) => ({ strength: s.number(0, 1), balance: s.pick([0, 0.5]) })),

  ['addCloth', (s) => [s.world, valid.sheet(s), valid.cloth(s)]],
  ['addCloth', (s) => [s.world, { positions: valid.tetrahedron(), indices: [0, 1, 2, 1, 2, 3] }]],
  ['addRope', (s) => [s.world, valid.line(s), valid.cloth(s)]],
  ['addRope', (s) => [s.world, valid.path(s).map((point) => point.toArray()), { pinned: Uint8Array.of(0) }]],
  ['cloth.pin', (s) => [[0, s.pick([1, 2, 3])]]],
  ['cloth.pin', (s) => [s.pick([1, 3]), s.body]],
  ['cloth.unpin', (s) => [[s.pick([1, 2, 3])]]],
  ['cloth.movePin', (s) => [0, s.place()]],
  ['cloth.setWind', (s) => [s.vector(20)]],
  ['cloth.show', (s) => [valid.sheet(s)]],
  ['clothsOf', (s) => [s.world]],
  ['fluidsOf', (s) => [s.world]],
  ['cloth.remove', () => []],

  ['addFluid', (s) => [s.world, valid.fluid(s)]],
  ['fluid.emit', (s) => [{ position: s.place(), velocity: s.vector(5) }]],
  ['fluid.fill', (s) => [{ ...valid.region(s, 0.8), velocity: s.vector(2) }]],
  ['fluid.drain', (s) => [{ ...valid.region(s, 4), outside: s.chance(0.3) }]],
  ['fluid.createPoints', () => [new THREE.PointsMaterial()]],
  ['fluid.createMesh', () => [new THREE.MeshBasicMaterial(), new THREE.BoxGeometry()]],
  ['fluid.remove', () => []],
];

/** What a worker world has beside those. */
export const workerCalls = [['world.paused=', () => [true]]];

/** The calls that do no harm once their target or its world is gone. Any other then throws. */
export const outlivesItsWorld = /\.remove$|userData=|^(PhysicsHelper|helper)/;

/** What makes the call. The target is chosen now. */
export function callerOf(s, name) {
  const [targetName, member] = name.split('.');
  if (!member) return { invoke: (args) => functions[name](...args) };
  const target = s[targetName];
  if (!member.endsWith('=')) return { target, invoke: (args) => target[member](...args) };
  return { target, invoke: ([value]) => void Reflect.set(target, member.slice(0, -1), value) };
}
