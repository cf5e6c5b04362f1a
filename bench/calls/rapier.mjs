// Rapier's calls that do what ours of the same name do.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import { Quaternion, Vector3 } from 'three';
import { aloft, crate, wobble } from './fixture.mjs';
import { rapierQueryCases } from './queries.mjs';

const [vector, turn, down] = [new Vector3(), new Quaternion(), new Vector3(0, -1, 0)];
const small = (i) => vector.set(wobble(i), 0, 0);
const near = (places, i, y = 0.5) => {
  const place = places[i % places.length];
  return vector.set(place[0] + wobble(i), y, place[2]);
};
const [unit, probe] = [new RAPIER.Cuboid(0.5, 0.5, 0.5), RAPIER.ColliderDesc.ball(0.8)];

const onBody = (call) => (fixture) => (i) => call(fixture.bodyAt(i), i, fixture);

function hingeOf({ world, bodies: [base, body] }) {
  const data = RAPIER.JointData.revolute(new Vector3(), new Vector3(-2, 0, 0), new Vector3(0, 1, 0));
  return world.createImpulseJoint(data, base, body, true);
}

const onHinge = (call) => (fixture) => {
  const hinge = hingeOf(fixture);
  return Object.assign((i) => call(hinge, i), { finish: () => fixture.world.removeImpulseJoint(hinge, true) });
};

export const cases = {
  ...rapierQueryCases(RAPIER),
  getPosition: onBody((body) => body.translation(vector)),
  getQuaternion: onBody((body) => body.rotation(turn)),
  getVelocity: onBody((body) => body.linvel(vector)),
  getAngularVelocity: onBody((body) => body.angvel(vector)),
  getCenterOfMass: onBody((body) => body.localCom(vector)),
  getInertia: onBody((body) => body.principalInertia(vector)),
  getVelocityAt: onBody((body) => body.velocityAtPoint(down, vector)),
  mass: onBody((body) => body.mass()),
  isSleeping: onBody((body) => body.isSleeping()),
  setVelocity: onBody((body, i) => body.setLinvel(small(i), true)),
  setAngularVelocity: onBody((body, i) => body.setAngvel(small(i), true)),
  applyForce: onBody((body, i) => body.addForce(small(i), true)),
  applyTorque: onBody((body, i) => body.addTorque(small(i), true)),
  applyImpulse: onBody((body, i) => body.applyImpulse(small(i), true)),
  applyAngularImpulse: onBody((body, i) => body.applyTorqueImpulse(small(i), true)),
  'applyImpulse at a point': onBody((body, i) => body.applyImpulseAtPoint(small(i), down, true)),
  setPosition: onBody((body, i, { places }) => body.setTranslation(near(places, i), true)),
  setQuaternion: onBody((body, i) => body.setRotation(turn.set(0, wobble(i), 0, 1), true)),
  moveTo({ simulation }) {
    const body = simulation.add({ shape: crate, position: aloft, isKinematic: true });
    const call = (i) => body.setNextKinematicTranslation(vector.set(wobble(i), aloft[1], 0));
    return Object.assign(call, { finish: () => simulation.remove(body) });
  },
  setMass: onBody((body, i) => body.collider(0).setMass(1000 + wobble(i))),
  linearDamping: onBody((body, i) => body.setLinearDamping(wobble(i))),
  gravityScale: onBody((body, i) => body.setGravityScale(1 + wobble(i), true)),
  'addCollider and remove': onBody((body, _, { world }) =>
    world.removeCollider(world.createCollider(probe, body), true),
  ),
  friction: onBody((body, i) => body.collider(0).setFriction(0.5 + wobble(i))),
  setShape: onBody((body) => body.collider(0).setShape(unit)),
  setOffset: onBody((body, i) => body.collider(0).setTranslationWrtParent(small(i))),
  castRayAll:
    ({ world, places }) =>
    (i) => {
      const hits = [];
      world.intersectionsWithRay(new RAPIER.Ray(near(places, i, 4), down), 100, true, (hit) => hits.push(hit) > 0);
    },
  closestPoint:
    ({ world, places }) =>
    (i) =>
      world.projectPoint(near(places, i, 2), true),
  bodyById: onBody((body, _, { world }) => world.getRigidBody(body.handle)),
  bodies:
    ({ world }) =>
    () =>
      world.bodies.getAll(),
  snapshot:
    ({ world }) =>
    () =>
      world.takeSnapshot(),
  'addJoint and remove': (fixture) => () => fixture.world.removeImpulseJoint(hingeOf(fixture), true),
  motor: onHinge((hinge, i) => hinge.configureMotorVelocity(wobble(i), 10)),
  limits: onHinge((hinge, i) => hinge.setLimits(-1, 1 + wobble(i))),
};
