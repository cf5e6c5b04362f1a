// A valid use of every public call, with every option. `target.method` is called on what the stage has by that name,
// `target.property=` is set, and any other name is that of an export. The stage `s` makes the random choices.
import * as bvh from '@engine/bvh';
import { createWorld as createCoreWorld } from '@engine/core';
import * as gltf from '@engine/gltf';
import * as engine from '@engine/three';
import * as THREE from 'three';
import { skinned } from '../ragdoll/rigs.js';

export const functions = {
  ...engine,
  ...bvh,
  ...gltf,
  createCoreWorld,
  PhysicsHelper: (world) => new engine.PhysicsHelper(world),
};

export const tetrahedron = () => [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
export const hills = (s) => ({ heights: s.list(9, () => s.number(-1, 0)), columns: 3, rows: 3, width: 9, depth: 9 });

const layers = (s) => ({ groups: ['default', 'props'], collidesWith: ['default', s.pick(['props', 'walls'])] });
const surface = (s) => ({
  friction: s.number(0, 1),
  restitution: s.number(0, 1),
  rollingResistance: s.number(0, 0.1),
  frictionCombine: 'min',
  restitutionCombine: 'average',
  sensor: s.chance(0.2),
  ...layers(s),
});
const collider = (s) => ({
  shape: s.solid(),
  offset: s.vector(0.5),
  rotation: s.quaternion(),
  scale: s.scale(),
  density: s.number(100, 2000),
  ignores: ['walls'],
  ...surface(s),
});
const mass = (s) => ({ mass: s.number(1, 100), centerOfMass: s.vector(0.2), inertia: [1, 2, 2.5] });
const type = (s) => s.pick(['dynamic', 'dynamic', 'dynamic', 'kinematic', 'static']);
const axes = (s) => s.pick(['', '', 'x', 'yz', 'xyz']);
const tuning = (s) => ({
  type: type(s),
  linearDamping: s.number(0, 1),
  angularDamping: s.number(0, 1),
  gravityScale: s.number(0, 2),
  lockPosition: axes(s),
  lockRotation: axes(s),
  canSleep: s.chance(0.8),
  bullet: s.chance(0.3),
  enabled: s.chance(0.8),
});
const object = (s) => ({
  shape: s.pick(['auto', 'hull', 'box', 'capsule']),
  type: type(s),
  mass: 2,
  scale: s.scale(),
  offset: s.vector(0.2),
  velocity: s.vector(3),
  colliders: [{ shape: s.solid() }],
});
const query = (s) => ({
  maxDistance: 50,
  collidesWith: ['default'],
  exclude: [s.body],
  filter: () => s.meddle(),
  includeSensors: true,
});
const shapeQuery = (s) => ({ ...query(s), quaternion: s.quaternion() });
const sleep = () => ({ linearSpeed: 0.5, angularSpeed: 1, seconds: 0.05 });
const worldOptions = () => ({
  gravity: [0, -9, 0],
  timestep: 0.01,
  substeps: 2,
  maxStepsPerFrame: 3,
  solver: 'xpbd',
  sleep: sleep(),
  unitsPerMetre: 2,
  threads: 1,
});

const spring = (s) => ({ hertz: s.number(1, 20), dampingRatio: s.number(0, 2) });
const stiffness = (s) => ({ stiffness: s.number(1, 500), damping: s.number(0, 20), perMass: true });
const motor = (s) => ({ speed: s.number(-2, 2), target: 0.1, maxForce: s.number(0, 1000), spring: spring(s) });
const drive = (s) => ({ target: s.quaternion(), spring: spring(s), maxForce: 100 });
const axis = (s) => ({ limits: [-0.5, 1], motor: motor(s), spring: stiffness(s), friction: 1 });

/** By type: what can be set at any time, and what is given only at the start. */
const joints = {
  ball: [(s) => ({ swingLimit: 1, twistLimits: [-1, 1], drive: drive(s), friction: 1 }), (s) => ({ axis: s.vector() })],
  hinge: [axis, (s) => ({ axis: s.vector() })],
  slider: [axis, (s) => ({ axis: s.vector() })],
  weld: [(s) => ({ linearSpring: spring(s), angularSpring: stiffness(s) })],
  distance: [
    (s) => ({ length: 2, minLength: 1, maxLength: 3, spring: spring(s), motor: motor(s), friction: 1 }),
    (s) => ({ baseAnchor: s.place() }),
  ],
  wheel: [
    (s) => ({ spring: spring(s), limits: [-0.2, 0.2], motor: motor(s), brake: 1, steering: s.number(-1, 1) }),
    () => ({ axis: [1, 0, 0], suspensionAxis: [0, 1, 0] }),
  ],
  drag: [(s) => ({ spring: spring(s), maxForce: 1000 })],
  generic: [
    (s) => ({
      ...{ x: axis(s), y: 'locked', z: 'free', rotationX: 'free', rotationY: axis(s), rotationZ: 'locked' },
      coupledLimits: [{ linear: 'xz', limits: [0, 1], spring: spring(s) }],
      drive: drive(s),
    }),
    (s) => ({ quaternion: s.quaternion(), baseAnchor: s.place(), baseQuaternion: s.quaternion() }),
  ],
};
const breaking = (s) => ({ collideConnected: s.chance(0.5), breakForce: s.number(1e3, 1e6), breakTorque: 1e6 });

export const jointTypes = Object.keys(joints);
export function jointOptions(s, kind) {
  const [settings, frames] = joints[kind];
  const { body } = s;
  const anchor = body.isRemoved ? s.place() : Object.values(body.getPosition());
  return { type: kind, body, base: s.other, anchor, ...frames?.(s), ...settings(s) };
}

export function mesh(s, geometry = s.pick([new THREE.BoxGeometry(), new THREE.OctahedronGeometry(0.6)])) {
  const made = new THREE.Mesh(geometry);
  made.position.fromArray(s.place());
  return made;
}

export function instancedMesh(s) {
  const made = new THREE.InstancedMesh(new THREE.BoxGeometry(0.5, 0.5, 0.5), undefined, 3);
  for (let i = 0; i < 3; i++) made.setMatrixAt(i, new THREE.Matrix4().setPosition(...s.place()));
  return made;
}

export const creature = () =>
  skinned([
    { key: 'trunk', place: [0, 1, 0], radius: 0.2 },
    { key: 'neck', parent: 'trunk', place: [0, 1.6, 0], radius: 0.1 },
    { key: 'tip', parent: 'neck', place: [0, 2.1, 0] },
  ]).model;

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
  ['createWorld', () => [worldOptions()]],
  ['createCoreWorld', () => [worldOptions()]],
  ['sphere', () => [1]],
  ['box', () => [1, 2, 3]],
  ['plane', () => []],
  ...['capsule', 'cylinder', 'cone'].map((name) => [name, () => [1, 2]]),
  ['convexHull', () => [tetrahedron(), { maxCorners: 8 }]],
  ['convexHull', (s) => [s.list(5, () => new THREE.Vector3(...s.vector()))]],
  ['triangleMesh', () => [{ positions: tetrahedron(), indices: [0, 1, 2, 1, 2, 3] }]],
  ['triangleMesh', () => [{ positions: new Float32Array(tetrahedron()), indices: Uint16Array.of(0, 1, 2) }]],
  ['triangleMesh', () => [new THREE.BoxGeometry()]],
  ['heightfield', (s) => [{ ...hills(s), holes: [0, 1, 0, 0], thickness: 2 }]],
  ['heightfield', () => [{ geometry: new THREE.PlaneGeometry(4, 4, 2, 2) }]],
  [
    'heightfield',
    () => [{ image: { data: [0, 1, 1, 0], width: 2, height: 2 }, width: 4, depth: 4, minHeight: -1, maxHeight: 1 }],
  ],
  ['convexParts', () => [new THREE.TetrahedronGeometry(), { maxParts: 1 }]],
  ['convexParts', (s) => [mesh(s, new THREE.TetrahedronGeometry())]],
  ['bake', (s) => [s.terrain.shape]],
  ['loadBaked', (s) => [s.baked]],
];

export const worldCalls = [
  [
    'world.addBody',
    (s) => [
      {
        ...{ ...collider(s), ...mass(s), ...tuning(s), position: s.place(), quaternion: s.quaternion() },
        ...{ velocity: s.vector(30), angularVelocity: s.vector(5), asleep: s.chance(0.3), userData: 'mine' },
        colliders: [collider(s)],
      },
    ],
  ],
  ['world.addBody', (s) => [{ shape: s.solid(), position: s.place() }]],
  ['world.addBody', (s) => [{ shape: bvh.heightfield(hills(s)), type: s.pick(['static', 'kinematic']) }]],
  ['world.add', (s) => [mesh(s), object(s)]],
  ['world.addInstances', (s) => [instancedMesh(s), object(s)]],
  ['world.addInstances', (s) => [[instancedMesh(s), instancedMesh(s)], () => ({ mass: 2 })]],
  [
    'world.addCharacter',
    (s) => [
      {
        ...{ radius: 0.3, height: 1.8, position: s.place(), stepHeight: 0.3, maxSlope: 1, mass: 70, pushForce: 500 },
        ...{ ...layers(s), ignores: ['walls'], object: mesh(s) },
      },
    ],
  ],
  ...jointTypes.map((kind) => ['world.addJoint', (s) => [{ ...jointOptions(s, kind), ...breaking(s) }]]),
  ['world.bodyOf', (s) => [s.instances.at(0).object, 0]],
  ['world.setGravity', (s) => [[s.number(-2, 2), -10, 0]]],
  ['world.setSleep', () => [sleep()]],
  ['world.setCollisionEnabled', (s) => [s.body, s.other, s.chance(0.5)]],
  ['world.update', (s) => [s.number(0, 0.1)]],
  ...each('world', 'fixedStep sync hash', () => []),
  ...each('world', 'castRay castRayAll', (s) => [s.place(), s.vector(), query(s)]),
  ['world.castRay', (s) => [new THREE.Vector3(...s.place()), new THREE.Vector3(0, -1, 0)]],
  ['world.castRays', (s) => [new Float32Array([...s.place(), ...s.vector()]), query(s)]],
  ['world.castShape', (s) => [s.solid(), s.place(), s.vector(), shapeQuery(s)]],
  ['world.overlap', (s) => [s.solid(), s.place(), shapeQuery(s)]],
  ['world.closestPoint', (s) => [s.place(), query(s)]],
  ['world.on', listener],
  ['world.use', (s) => [{ beforeStep: () => s.meddle(), afterStep: () => s.meddle(), dispose() {} }]],
  ['world.snapshot', (s) => [s.world.snapshot()]],
  ['world.restore', (s) => [s.snapshot]],
  ...getters('world', 'getGravity'),
  ...setters('world', (s) => ({ substeps: s.pick([2, 4, 8]), maxStepsPerFrame: 3, profiling: s.chance(0.5) })),
  ['rayHits.bodyAt', () => [0]],

  ...getters('body', 'getPosition getQuaternion getScale getVelocity getAngularVelocity getCenterOfMass getInertia'),
  ...getters('body', 'getInertiaRotation getDrawnPosition getDrawnQuaternion'),
  ...each('body', 'setVelocity setAngularVelocity applyTorque applyAngularImpulse', (s) => [s.vector(20)]),
  ...each('body', 'applyForce applyImpulse', (s) => [s.vector(100), s.place()]),
  ...each('body', 'sleep wake getJoints getContacts remove', () => []),
  ['body.setPosition', (s) => [s.place()]],
  ['body.setQuaternion', (s) => [s.quaternion()]],
  ['body.setQuaternion', (s) => [new THREE.Quaternion(...s.quaternion())]],
  ['body.setScale', (s) => [s.scale()]],
  ['body.setMass', (s) => [{ ...mass(s), inertiaRotation: s.quaternion() }]],
  ['body.addCollider', (s) => [collider(s)]],
  ['body.addBehavior', (s) => [() => s.meddle()]],
  ['body.on', listener],
  ...setters('body', tuning),
  ['lift.moveTo', (s) => [s.place(), s.quaternion()]],

  ...getters('collider', 'getOffset getRotation'),
  ['collider.setShape', (s) => [s.solid()]],
  ['collider.setOffset', (s) => [s.vector()]],
  ['collider.setRotation', (s) => [s.quaternion()]],
  ['collider.remove', () => []],
  ...setters('collider', (s) => ({ ...surface(s), density: s.number(1, 2000), ignores: ['props'] })),

  ...jointTypes.flatMap((kind) => setters(kind, joints[kind][0])),
  ...setters('hinge', breaking),
  ...getters('hinge', 'getForce getTorque getAnchor getBaseAnchor'),
  ...getters('generic', 'getTranslation getAngles getRotation'),
  ...['ball', 'generic'].map((kind) => [`${kind}.setDriveTarget`, (s) => [s.quaternion()]]),
  ['drag.setTarget', (s) => [s.place()]],
  ['hinge.remove', () => []],

  ...getters('character', 'getPosition getVelocity getGroundNormal'),
  ['character.setPosition', (s) => [s.place()]],
  ['character.setVelocity', (s) => [s.vector(5)]],
  ['character.jump', () => [4]],
  ['character.remove', () => []],
  ...setters('character', () => ({ stepHeight: 0.2, maxSlope: 0.7, pushForce: 100 })),

  ['instances.at', () => [0]],
  [
    'instances.spawn',
    (s) => [{ ...object(s), position: s.place(), quaternion: s.quaternion(), color: 'red', geometryId: 0 }],
  ],
  ['instances.remove', () => []],

  [
    'addScenery',
    (s) => [
      s.world,
      new THREE.Group().add(mesh(s), instancedMesh(s)),
      { ...surface(s), type: s.pick(['static', 'kinematic']), filter: () => true, perMesh() {}, proxies: true },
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
  ['addGLTF', (s) => [s.world, s.gltf]],

  [
    'addRagdoll',
    (s) => [
      s.world,
      creature(),
      { mass: 20, strength: 0.5, balance: 0.5, bones: ['trunk', 'neck'], velocity: s.vector(), ...layers(s) },
    ],
  ],
  ...each('ragdoll', 'reset remove', () => []),
  ...setters('ragdoll', (s) => ({ strength: s.number(0, 1), balance: s.pick([0, 0.5]) })),
];

/** What makes the call. The target is chosen now. */
export function callerOf(s, name) {
  const [targetName, member] = name.split('.');
  if (!member) return { invoke: (args) => functions[name](...args) };
  const target = s[targetName];
  if (!member.endsWith('=')) return { target, invoke: (args) => target[member](...args) };
  return { target, invoke: ([value]) => void Reflect.set(target, member.slice(0, -1), value) };
}
