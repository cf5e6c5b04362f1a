// Every public call of ours that a game may repeat. fixture.mjs says what a case is.

import { addScenery, bake, heightfield, loadBaked, setHeights, toGeometry, triangleMesh } from '@engine/bvh';
import { box, PhysicsHelper, sphere } from '@engine/three';
import { BoxGeometry, Group, Mesh, PlaneGeometry, Quaternion, Vector3 } from 'three';
import { instanced } from '../scenes/instances.mjs';
import { times } from '../scenes/parts.mjs';
import { terrainMesh } from '../scenes/terrain.mjs';
import { aloft, crate, wobble } from './fixture.mjs';
import { ourQueryCases } from './queries.mjs';

const [vector, turn, down] = [new Vector3(), new Quaternion(), new Vector3(0, -1, 0)];
const [unit, probe] = [box(1, 1, 1), sphere(0.8)];
const small = (i) => vector.set(wobble(i), 0, 0);
const turned = (i) => turn.set(0, wobble(i), 0, 1);
const near = (places, i, y = 0.5) => {
  const place = places[i % places.length];
  return vector.set(place[0] + wobble(i), y, place[2]);
};

const onBody = (call) => (fixture) => (i) => call(fixture.bodyAt(i), i, fixture);
const onWorld = (call) => (fixture) => (i) => call(fixture.world, i, fixture);

/** A case on something that is made for it, and removed afterwards. */
const on = (make) => (call) => (fixture) => {
  const thing = make(fixture);
  return Object.assign((i) => call(thing, i, fixture), { finish: () => thing.remove() });
};

const hingeOf = ({ world, bodies: [base, body], places }) =>
  world.addJoint({ type: 'hinge', base, body, anchor: places[0], axis: [0, 1, 0] });
const characterOf = ({ world }) => world.addCharacter({ radius: 0.3, height: 1.8, position: aloft });
const wheels = times(4, (i) => ({ position: [i % 2 ? 0.5 : -0.5, 0.3, i < 2 ? 0.5 : -0.5], radius: 0.3 }));
const vehicleOf = ({ world, bodies, places: [[x, , z]] }) =>
  world.addVehicle({
    body: bodies[0],
    wheels: wheels.map(({ position, radius }) => ({
      position: [position[0] + x, position[1], position[2] + z],
      radius,
    })),
  });
const meshOf = ({ places }) =>
  instanced(
    crate,
    places.map((place) => place.with(1, 50)),
  ).mesh;
const setOf = (fixture) => fixture.world.addInstances(meshOf(fixture));
const [onHinge, onCharacter, onVehicle, onSet] = [hingeOf, characterOf, vehicleOf, setOf].map(on);
const onKinematic = on(({ world }) => world.addBody({ type: 'kinematic', shape: unit, position: aloft }));

/** A call on a whole set, whose time is given for each instance. It takes turns with two arrays of values. */
const onWholeSet = (method, read) => (fixture) => {
  const set = setOf(fixture);
  const values = [0, 1e-3].map((change) => set[read]().map((x) => x + change));
  return Object.assign((i) => set[method](values[i % 2]), { count: fixture.size, finish: () => set.remove() });
};

const getters = [
  'getPosition',
  'getVelocity',
  'getAngularVelocity',
  'getScale',
  'getGravity',
  'getCenterOfMass',
  'getInertia',
];
const pushes = [
  'setVelocity',
  'setAngularVelocity',
  'applyForce',
  'applyTorque',
  'applyImpulse',
  'applyAngularImpulse',
];
const forEachName = (names, caseOf) => Object.fromEntries(names.map((name) => [name, caseOf(name)]));

const bodyCases = {
  ...forEachName(getters, (name) => onBody((body) => body[name](vector))),
  getQuaternion: onBody((body) => body.getQuaternion(turn)),
  getVelocityAt: onBody((body) => body.getVelocityAt(down, vector)),
  getDrawnPosition: onBody((body) => body.getDrawnPosition(vector)),
  mass: onBody((body) => body.mass),
  isSleeping: onBody((body) => body.isSleeping),
  getContacts: onBody((body) => body.getContacts()),
  getJoints: onBody((body) => body.getJoints()),
  ...forEachName(pushes, (name) => onBody((body, i) => body[name](small(i)))),
  'applyImpulse at a point': onBody((body, i) => body.applyImpulse(small(i), down)),
  setPosition: onBody((body, i, { places }) => body.setPosition(near(places, i))),
  setQuaternion: onBody((body, i) => body.setQuaternion(turned(i))),
  moveTo: onKinematic((body, i) => body.moveTo(vector.set(wobble(i), aloft[1], 0))),
  setGravity: onBody((body, i) => body.setGravity(vector.set(0, wobble(i) - 9.81, 0))),
  setMass: onBody((body, i) => body.setMass(1000 + wobble(i))),
  setScale: onBody((body, i) => body.setScale(1 - wobble(i))),
  linearDamping: onBody((body, i) => (body.linearDamping = wobble(i))),
  gravityScale: onBody((body, i) => (body.gravityScale = 1 + wobble(i))),
  'sleep and wake': onBody((body) => [body.sleep(), body.wake()]),
  'enabled, off and on': onBody((body) => {
    for (const enabled of [false, true]) body.enabled = enabled;
  }),
  'type, there and back': onBody((body) => {
    for (const type of ['kinematic', 'dynamic']) body.type = type;
  }),
  'addCollider and remove': onBody((body) => body.addCollider({ shape: probe }).remove()),
  friction: onBody((body, i) => (body.colliders[0].friction = 0.5 + wobble(i))),
  collidesWith: onBody((body, i) => (body.colliders[0].collidesWith = i % 7 ? ['default'] : undefined)),
  setShape: onBody((body) => body.colliders[0].setShape(unit)),
  setOffset: onBody((body, i) => body.colliders[0].setOffset(small(i))),
  'on and off': onBody((body) => body.on('contactBegin', small)()),
  'addBehavior and stop': onBody((body) => body.addBehavior(small)()),
};

const worldCases = {
  castRayAll: onWorld((world, i, { places }) => world.castRayAll(near(places, i, 4), down)),
  penetrations: onWorld((world, i, { places }) => world.penetrations(probe, near(places, i, 1))),
  closestPoint: onWorld((world, i, { places }) => world.closestPoint(near(places, i, 2))),
  explode: onWorld((world, i, { places }) => world.explode({ center: near(places, i, 2), radius: 3, impulse: 1e-3 })),
  bodyById: onWorld((world, i, { bodyAt }) => world.bodyById(bodyAt(i).id)),
  bodies: onWorld((world) => world.bodies()),
  hash: onWorld((world) => world.hash()),
  'World.setGravity': onWorld((world, i) => world.setGravity(vector.set(0, wobble(i) - 9.81, 0))),
  'setCollisionEnabled, off and on': onWorld((world, i, { bodyAt }) => {
    for (const enabled of [false, true]) world.setCollisionEnabled(bodyAt(i), bodyAt(i + 1), enabled);
  }),
  snapshot({ world }) {
    const snapshot = world.snapshot();
    return () => world.snapshot(snapshot);
  },
  restore({ world }) {
    const snapshot = world.snapshot();
    return () => world.restore(snapshot);
  },
  'addJoint and remove': (fixture) => () => hingeOf(fixture).remove(),
  motor: onHinge((hinge, i) => (hinge.motor = { speed: wobble(i), maxForce: 10 })),
  limits: onHinge((hinge, i) => (hinge.limits = [-1, 1 + wobble(i)])),
  angle: onHinge((hinge) => hinge.angle),
  getForce: onHinge((hinge) => hinge.getForce(vector)),
  'setDriveTargets, for each joint'({ world, bodies, places, size }) {
    const joints = bodies.map((body, i) => world.addJoint({ type: 'ball', body, anchor: places[i], drive: {} }));
    const targets = [0, 1].map((i) => new Float32Array(times(size, () => turned(i).toArray()).flat()));
    const finish = () => joints.map((joint) => joint.remove());
    return Object.assign((i) => world.setDriveTargets(joints, targets[i % 2]), { count: size, finish });
  },
  'addCharacter and remove': (fixture) => () => characterOf(fixture).remove(),
  'Character.setVelocity': onCharacter((character, i) => character.setVelocity(small(i))),
  'Character.getPosition': onCharacter((character) => character.getPosition(vector)),
  'Character.isGrounded': onCharacter((character) => character.isGrounded),
  'addVehicle and remove': (fixture) => () => vehicleOf(fixture).remove(),
  'Vehicle.throttle': onVehicle((car, i) => (car.throttle = wobble(i))),
  'Vehicle.speed': onVehicle((car) => car.speed),
};

const fieldOf = (side) =>
  heightfield({ heights: new Float32Array(side * side), columns: side, rows: side, width: side, depth: side });

const sceneCases = {
  'add and remove'({ world }) {
    const mesh = new Mesh(new BoxGeometry()).translateY(aloft[1]);
    return () => world.add(mesh).remove();
  },
  'addInstances and remove, for each instance'(fixture) {
    const mesh = meshOf(fixture);
    return Object.assign(() => fixture.world.addInstances(mesh).remove(), { count: fixture.size });
  },
  'spawn and remove': onSet((set) => set.spawn({ position: aloft }).remove()),
  'Instances.at': onSet((set, i, { size }) => set.at(i % size)),
  'sync, of n instances': onSet((_set, _i, { world }) => world.sync()),
  'getPositions, for each instance': onWholeSet('getPositions', 'getPositions'),
  'getQuaternions, for each instance': onWholeSet('getQuaternions', 'getQuaternions'),
  'setPositions, for each instance': onWholeSet('setPositions', 'getPositions'),
  'setVelocities, for each instance': onWholeSet('setVelocities', 'getVelocities'),
  'applyForces, for each instance': onWholeSet('applyForces', 'getVelocities'),
  'PhysicsHelper.update'({ world }) {
    const helper = new PhysicsHelper(world);
    return Object.assign(() => helper.update(), { finish: () => helper.dispose() });
  },
  'addScenery and remove, of 2n triangles'({ world, side }) {
    const level = () => new Group().add(new Mesh(new PlaneGeometry(side, side, side, side)).translateY(aloft[1]));
    return () => addScenery(world, level()).remove();
  },
  async 'A body of a baked mesh of 2n triangles'({ world, side }) {
    const { positions, indices } = terrainMesh(side);
    const bytes = await bake(triangleMesh({ positions, indices }));
    return () => world.addBody({ type: 'static', shape: loadBaked(bytes), position: aloft }).remove();
  },
  'setHeights, of 4 by 4 samples': on(({ world, side }) =>
    world.addBody({ type: 'static', shape: fieldOf(side), position: aloft }),
  )((body, i) =>
    setHeights(body.colliders[0], { column: 2, row: 2, columns: 4, rows: 4, heights: new Array(16).fill(wobble(i)) }),
  ),
  'toGeometry, of n samples'({ side }) {
    const shape = fieldOf(side);
    return () => toGeometry(shape);
  },
};

export const cases = { ...bodyCases, ...worldCases, ...ourQueryCases({ sphere }), ...sceneCases };
