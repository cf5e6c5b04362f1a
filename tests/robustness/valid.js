// Valid arguments, each with every option that it can have. The stage `s` makes the random choices.
import { InstancedProp } from '@engine/three';
import * as THREE from 'three';
import { skinned } from '../ragdoll/rigs.js';

export const tetrahedron = () => [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
export const hills = (s) => ({ heights: s.list(9, () => s.number(-1, 0)), columns: 3, rows: 3, width: 9, depth: 9 });

export const layers = (s) => ({
  groups: ['default', 'props'],
  collidesWith: ['default', s.pick(['props', 'walls'])],
  ignores: ['ghosts'],
});
export const surface = (s) => ({
  friction: s.number(0, 1),
  restitution: s.number(0, 1),
  rollingResistance: s.number(0, 0.1),
  frictionCombine: 'min',
  restitutionCombine: 'average',
  sensor: s.chance(0.2),
  ...layers(s),
});
export const water = (s) => ({ density: s.number(500, 1500), drag: s.number(0, 2), flow: s.vector(1) });
export const surfaces = (s) => [{ friction: s.number(0, 1), restitution: s.number(0, 1), userData: 'mud' }];
const sometimes = (s, value) => (s.chance(0.2) ? value : undefined);
export const extras = (s) => ({
  surfaceVelocity: sometimes(s, s.vector(2)),
  oneWay: sometimes(s, [0, 1, 0]),
  surfaces: surfaces(s),
});
export const collider = (s) => ({
  shape: s.solid(),
  offset: s.vector(0.5),
  rotation: s.quaternion(),
  scale: s.scale(),
  density: s.number(100, 2000),
  ...surface(s),
  ...extras(s),
  water: sometimes(s, water(s)),
});
export const mass = (s) => ({
  mass: s.number(1, 100),
  centerOfMass: s.vector(0.2),
  inertia: [1, 2, 2.5],
  inertiaRotation: s.quaternion(),
});
const type = (s) => s.pick(['dynamic', 'dynamic', 'dynamic', 'kinematic', 'static']);
const axes = (s) => s.pick(['', '', 'x', 'yz', 'xyz']);
export const tuning = (s) => ({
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
/** All of a body's options but where it is. */
export const body = (s) => ({
  ...{ ...collider(s), ...mass(s), ...tuning(s) },
  ...{ velocity: s.vector(30), angularVelocity: s.vector(5), asleep: s.chance(0.3), userData: 'mine' },
  colliders: [collider(s)],
});
export const selection = () => ({ filter: () => true, proxies: true });
export const object = (s) => ({ ...body(s), shape: s.pick(['auto', 'hull', 'box', 'capsule']), ...selection() });
export const query = (s) => ({
  maxDistance: 50,
  collidesWith: ['default'],
  exclude: [s.body],
  filter: () => s.meddle(),
  includeSensors: true,
});
export const shapeQuery = (s) => ({ ...query(s), quaternion: s.quaternion() });
export const sleep = () => ({ linearSpeed: 0.5, angularSpeed: 1, seconds: 0.05 });
export const worldOptions = (s) => ({
  gravity: [0, -9, 0],
  timestep: 0.01,
  substeps: 2,
  maxStepsPerFrame: 3,
  impactThreshold: 2,
  solver: 'xpbd',
  sleep: sleep(),
  bounds: { min: [-900, -900, -900], max: [900, 900, 900], isBox3: true },
  unitsPerMetre: 2,
  threads: 1,
  wasm: s.files.wasm,
});

export const loadOptions = (s) => ({
  ...{ shapes: { ground: s.shape }, exact: true, threads: 1, wasm: s.files.wasm },
  ...{ scene: new THREE.Scene(), createObject: () => undefined },
});

const spring = (s) => ({ hertz: s.number(1, 20), dampingRatio: s.number(0, 2) });
const stiffness = (s) => ({ stiffness: s.number(1, 500), damping: s.number(0, 20), perMass: true });
const motor = (s) => ({ speed: s.number(-2, 2), target: 0.1, maxForce: s.number(0, 1000), spring: spring(s) });
const drive = (s) => ({ target: s.quaternion(), spring: spring(s), maxForce: 100 });
const axis = (s) => ({ limits: [-0.5, 1], motor: motor(s), spring: stiffness(s), friction: 1 });

/** By type: what can be set at any time, and what is given only at the start. */
export const joints = {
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
      coupledLimits: [{ linear: 'xz', angular: undefined, limits: [0, 1], spring: spring(s) }],
      drive: drive(s),
    }),
    (s) => ({ quaternion: s.quaternion(), baseAnchor: s.place(), baseQuaternion: s.quaternion() }),
  ],
};
export const breaking = (s) => ({ collideConnected: s.chance(0.5), breakForce: s.number(1e3, 1e6), breakTorque: 1e6 });

export const jointTypes = Object.keys(joints);
export function jointOptions(s, kind) {
  const [settings, frames] = joints[kind];
  const { body } = s;
  const anchor = body.isRemoved ? s.place() : Object.values(body.getPosition());
  return { type: kind, body, base: s.other, anchor, ...frames?.(s), ...settings(s) };
}

export const wheels = (at) =>
  [1, -1].flatMap((x) =>
    [1, -1].map((z) => ({
      position: [at.x + x, at.y - 0.5, at.z + z],
      radius: 0.4,
      width: 0.2,
      steered: z > 0,
      driven: true,
      friction: 1,
      object: new THREE.Group(),
    })),
  );
export const vehicle = (s, gearbox) => ({
  ...{
    body: s.other,
    wheels: wheels(s.other.isRemoved ? new THREE.Vector3() : s.other.getPosition()),
    forward: [0, 0, 1],
    up: [0, 1, 0],
  },
  ...{ brakeTorque: s.number(0, 2000), assists: s.chance(0.5), canRollOver: s.chance(0.5) },
  suspension: { hertz: s.number(1, 5), dampingRatio: s.number(0, 2), travel: 0.2, antiRoll: s.number(0, 2) },
  engine: {
    torque: s.number(0, 500),
    torqueCurve: [0.5, 1],
    maxRpm: 5000,
    differentialLock: s.number(0, 1),
    ...gearbox,
  },
});
export const controls = (s) => ({
  throttle: s.number(-1, 1),
  brake: s.pick([0, 1]),
  handbrake: s.pick([0, 1]),
  steering: s.number(-1, 1),
});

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

export function prop(s) {
  const made = new InstancedProp(
    new THREE.Group().add(mesh(s, new THREE.TorusGeometry(0.4, 0.1, 4, 6)).translateY(1)),
    3,
  );
  for (let i = 0; i < 3; i++) made.setMatrixAt(i, new THREE.Matrix4().setPosition(...s.place()));
  return made;
}

export const creature = () =>
  skinned([
    { key: 'trunk', place: [0, 1, 0], radius: 0.2 },
    { key: 'neck', parent: 'trunk', place: [0, 1.6, 0], radius: 0.1 },
    { key: 'tip', parent: 'neck', place: [0, 2.1, 0] },
  ]).model;

export const skeletonOf = (model) => model.getObjectByProperty('isSkinnedMesh', true)?.skeleton;

export const sheet = (s) => mesh(s, new THREE.PlaneGeometry(1, 1, 2, 2));
export const path = (s) => {
  const [x, y, z] = s.place();
  return s.list(4, (_, i) => new THREE.Vector3(x + 0.3 * i, y, z));
};
export const line = (s) => new THREE.Line(new THREE.BufferGeometry().setFromPoints(path(s)));

export const cloth = (s) => ({
  ...{ pinned: [0, 2], thickness: 0.05, mass: s.number(0.1, 5), stretchStiffness: s.pick([500, Infinity]) },
  ...{ bendStiffness: s.number(0, 5), friction: 0.5, damping: 1, wind: s.vector(9), selfCollision: s.chance(0.5) },
  ...{ substeps: 4, canSleep: s.chance(0.8), ...layers(s) },
});
export const fluid = (s) => ({
  ...{ spacing: 0.25, material: s.pick(['water', 'honey', 'jelly']), capacity: 40, density: s.number(500, 2000) },
  ...{ viscosity: s.number(0, 50), elasticity: s.pick([0, 1e4]), plasticity: 1, yieldRatio: 0.2, stickiness: 1 },
  ...{ friction: 0.2, plane: s.pick([undefined, 'xy']), thickness: 0.5, substeps: 3, canSleep: s.chance(0.8) },
  ...layers(s),
});

/** A cube of this side. It has the keys of a Box3. */
export function region(s, side) {
  const centre = s.place();
  return { min: centre.map((x) => x - side / 2), max: centre.map((x) => x + side / 2), isBox3: true };
}
