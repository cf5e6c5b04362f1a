// Version 1 of the format is a promise. A save holds whatever options the engine has, and leaves out their defaults, so a
// change to either changes the format. If a test here fails, follow "Changing the format" in docs/save-format.md.
import { box, capsule, cone, createWorld, cylinder, loadWorld, sphere } from '@engine/core';
import { coreOf } from '@engine/core/internal';
import { expect, test } from 'vitest';
import { bodyChecks, parseBody } from '../../packages/core/src/bodies/body-spec.ts';
import { colliderKeys, defaultCollider, rollingResistanceOf } from '../../packages/core/src/bodies/collider-spec.ts';
import { kinds } from '../../packages/core/src/joints/kinds.ts';
import { vehicleKeys } from '../../packages/core/src/vehicle/vehicle-spec.ts';
import { addActors, addEverything, addJoints, addScenery } from './scenes.js';
import { sceneOf, step, withScene } from './support.js';

const listed = (keys) => [...keys].sort().join(' ');

/** Returns the keys that occur under each path of a scene, apart from those of arrays and of the user's data. */
function keysOf(scene) {
  const found = {};
  const visit = (value, path) => {
    if (Array.isArray(value)) for (const item of value) visit(item, path);
    if (typeof value !== 'object' || value === null || Array.isArray(value) || ('offset' in value && 'length' in value))
      return;
    for (const key of Object.keys(value)) {
      found[path] = new Set(found[path]).add(key);
      if (key !== 'userData' && key !== 'userValues') visit(value[key], path === 'scene' ? key : `${path}.${key}`);
    }
  };
  visit(scene, 'scene');
  return Object.fromEntries(Object.entries(found).map(([path, keys]) => [path, listed(keys)]));
}

test('a save has the keys of version 1', async () => {
  expect(keysOf(sceneOf(await addEverything(await createWorld()).save()))).toEqual({
    scene: 'bodies characters colliders jointKinds joints kinds particles shapes vehicles world',
    world:
      'alpha gravity impactThreshold lastBodyId lastJointId layers maxStepsPerFrame sleep solver stepCount substeps timestep unitsPerMetre',
    'world.sleep': 'seconds',
    shapes:
      'columns depth height heights holes indices kind maxCorners parts points positions radius rows surfaceIndices thickness width',
    'shapes.parts': 'points relativeDensity',
    colliders:
      'collidesWith density friction groups ignores offset oneWay restitution restitutionCombine rollingResistance sensor shape surfaceVelocity surfaces water',
    'colliders.surfaces': 'friction restitution userData',
    'colliders.water': 'density drag flow',
    kinds: 'bullet centerOfMass colliders linearDamping lockRotation mass type',
    bodies:
      'angularVelocities disabledPairs flags ids kinds loads positions quaternions scales userData userValues velocities',
    'bodies.loads': 'body gravity',
    jointKinds:
      'breakForce collideConnected drive gripRadius length limits maxForce maxLength motor rotationY spring steering swingLimit type x',
    'jointKinds.drive': 'spring',
    'jointKinds.drive.spring': 'hertz',
    'jointKinds.motor': 'maxForce speed',
    'jointKinds.spring': 'hertz',
    'jointKinds.rotationY': 'limits',
    joints:
      'anchors angles baseAnchors baseQuaternions bases bodies ids kinds quaternions stretched targets translationFrames userData userFrames userValues',
    characters: 'body settings state',
    'characters.settings': 'acceleration grip height maxSlope pushForce radius stepHeight',
    'characters.state':
      'currentHeight externalVelocity gait groundFriction groundNormal groundVelocity jumpSpeed knock surface walk',
    vehicles: 'body controls engineSpeed gear options wheels',
    'vehicles.options': 'assists canRollOver engine forward suspension up wheels',
    'vehicles.options.wheels': 'driven friction position radius steered width',
    'vehicles.options.suspension': 'antiRoll dampingRatio hertz',
    'vehicles.options.engine': 'differentialLock gears maxRpm torqueCurve',
    'vehicles.controls': 'brake handbrake steering throttle',
    'vehicles.wheels': 'angle compression spin',
    particles:
      'asleep canSleep capacity indices kind layers material order origin pins points positions selfCollision springs velocities wind',
    'particles.layers': 'groups ignores',
    'particles.material':
      'bendStiffness damping density elasticity freeAxes friction mass plasticity spacing stickiness stretchStiffness tension thickness viscosity yieldRatio',
    'particles.pins': 'bodies points vertices',
    'particles.springs': 'pairs restLengths',
  });
});

test('the options that a save may hold are those of version 1', () => {
  expect(listed(Object.keys(bodyChecks))).toBe(
    'angularDamping angularVelocity asleep bullet canSleep centerOfMass enabled gravityScale inertia inertiaRotation ' +
      'linearDamping lockPosition lockRotation mass position quaternion scale type userData velocity',
  );
  expect(listed(colliderKeys)).toBe(
    'collidesWith density friction frictionCombine groups ignores offset oneWay restitution restitutionCombine ' +
      'rollingResistance rotation scale sensor shape surfaceVelocity surfaces water',
  );
  expect(listed(vehicleKeys)).toBe('assists body brakeTorque canRollOver engine forward suspension up wheels');
  expect(Object.fromEntries(Object.entries(kinds).map(([type, { settings }]) => [type, listed(settings)]))).toEqual({
    ball: 'breakForce breakTorque collideConnected drive friction swingLimit twistLimits',
    hinge: 'breakForce breakTorque collideConnected friction limits motor spring',
    slider: 'breakForce breakTorque collideConnected friction limits motor spring',
    weld: 'angularSpring breakForce breakTorque collideConnected linearSpring',
    distance: 'breakForce breakTorque collideConnected friction length maxLength minLength motor spring',
    wheel: 'brake breakForce breakTorque collideConnected limits motor spring steering',
    drag: 'breakForce breakTorque collideConnected maxForce spring',
    generic: 'breakForce breakTorque collideConnected coupledLimits drive rotationX rotationY rotationZ x y z',
  });
});

test('what a kind or a collider leaves out has the value of version 1', async () => {
  const core = coreOf(await createWorld());
  const [zero, one, identity] = [
    [0, 0, 0],
    [1, 1, 1],
    [0, 0, 0, 1],
  ];
  expect(parseBody(core, 'test', {})).toEqual({
    ...{ type: 'dynamic', linearDamping: 0, angularDamping: 0, gravityScale: 1, lockPosition: '', lockRotation: '' },
    ...{ canSleep: true, bullet: false, asleep: false, enabled: true, colliders: [] },
    ...{ position: zero, quaternion: identity, scale: one, velocity: zero, angularVelocity: zero },
  });
  expect(defaultCollider(core)).toEqual({
    ...{ offset: zero, rotation: identity, scale: one, density: 1000, friction: 0.5, restitution: 0 },
    ...{ sensor: false, groups: ['default'], ignores: [] },
  });
  const shapes = [sphere(1), cylinder(1, 1), capsule(1, 1), cone(1, 1), box(1, 1, 1)];
  expect(shapes.map((shape) => rollingResistanceOf({ shape }))).toEqual([0.01, 0.01, 0.03, 0.03, 0]);
});

test("what a joint's settings leave out has the value of version 1", async () => {
  const world = await createWorld();
  addJoints(world);
  const bytes = await world.save();
  const spelledOut = withScene(bytes, ({ jointKinds }) => {
    for (const kind of jointKinds) {
      Object.assign(kind, { collideConnected: false, breakForce: Infinity, breakTorque: Infinity, ...kind });
      for (const spring of [kind.spring, kind.drive?.spring]) if (spring?.hertz) spring.dampingRatio ??= 1;
    }
  });
  const [a, b] = await Promise.all([bytes, spelledOut].map((file) => loadWorld(file, { exact: false })));
  expect(step(a, 30).hash()).toBe(step(b, 30).hash());
});

test('a character walks on without the parts of its velocity', async () => {
  const world = await createWorld();
  for (const add of [addScenery, addActors]) add(world);
  const bare = withScene(await step(world, 30).save(), ({ characters }) => {
    for (const { state } of characters)
      for (const key of ['gait', 'groundVelocity', 'externalVelocity', 'knock']) delete state[key];
  });
  const copy = await loadWorld(bare, { exact: false });
  const [expected, found] = [world, copy].map((each) => step(each, 10).characters()[0].getPosition().x);
  expect(found).toBeCloseTo(expected, 4);
});
