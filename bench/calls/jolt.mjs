// Jolt's calls that do what ours of the same name do. A change goes through the body interface, which wakes the body.

import { Quaternion, Vector3 } from 'three';
import { timestep } from '../scenes/parts.mjs';
import { aloft, crate, wobble } from './fixture.mjs';

const [target, targetTurn] = [new Vector3(), new Quaternion()];
const read = (vector) => target.set(vector.GetX(), vector.GetY(), vector.GetZ());

/** Adds Jolt's own kinds of argument to the fixture, with functions that set them. */
function withArguments(fixture) {
  const { Jolt, system } = fixture;
  const [vector, point, turn] = [new Jolt.Vec3(), new Jolt.RVec3(0, 0, 0), new Jolt.Quat(0, 0, 0, 1)];
  function small(i) {
    vector.Set(wobble(i), 0, 0);
    return vector;
  }
  const ids = fixture.bodies.map((body) => body.GetID());
  return {
    ...fixture,
    ids,
    api: system.GetBodyInterfaceNoLock(),
    small,
    point,
    turn,
    wakes: Jolt.EActivation_Activate,
  };
}

const onBody = (call) => (fixture) => (i) => call(fixture.bodyAt(i), i);
const onId = (call) => (fixture) => {
  const kit = withArguments(fixture);
  return (i) => call(kit, kit.ids[i % kit.size], i);
};

function hingeAdder({ Jolt, system, bodies: [base, body] }) {
  const settings = new Jolt.HingeConstraintSettings();
  return () => {
    const joint = Jolt.castObject(settings.Create(base, body), Jolt.HingeConstraint);
    system.AddConstraint(joint);
    return joint;
  };
}

const onHinge = (call) => (fixture) => {
  const hinge = hingeAdder(fixture)();
  return Object.assign((i) => call(hinge, i), { finish: () => fixture.system.RemoveConstraint(hinge) });
};

export const cases = {
  getPosition: onBody((body) => read(body.GetPosition())),
  getQuaternion: onBody((body) => {
    const turn = body.GetRotation();
    targetTurn.set(turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW());
  }),
  getVelocity: onBody((body) => read(body.GetLinearVelocity())),
  getAngularVelocity: onBody((body) => read(body.GetAngularVelocity())),
  getVelocityAt: onId(({ api, point }, id) => read(api.GetPointVelocity(id, point))),
  mass: onBody((body) => body.GetMotionProperties().GetInverseMass()),
  isSleeping: onBody((body) => body.IsActive()),
  setVelocity: onId(({ api, small }, id, i) => api.SetLinearVelocity(id, small(i))),
  setAngularVelocity: onId(({ api, small }, id, i) => api.SetAngularVelocity(id, small(i))),
  applyForce: onId(({ api, small, wakes }, id, i) => api.AddForce(id, small(i), wakes)),
  applyTorque: onId(({ api, small, wakes }, id, i) => api.AddTorque(id, small(i), wakes)),
  applyImpulse: onId(({ api, small }, id, i) => api.AddImpulse(id, small(i))),
  applyAngularImpulse: onId(({ api, small }, id, i) => api.AddAngularImpulse(id, small(i))),
  'applyImpulse at a point': onId(({ api, small, point }, id, i) => api.AddImpulse(id, small(i), point)),
  setPosition: onId(({ api, point, places, size, wakes }, id, i) => {
    const place = places[i % size];
    point.Set(place[0] + wobble(i), 0.5, place[2]);
    api.SetPosition(id, point, wakes);
  }),
  setQuaternion: onId(({ api, turn, wakes }, id, i) => {
    turn.Set(0, wobble(i), 0, 1);
    api.SetRotation(id, turn, wakes);
  }),
  moveTo(fixture) {
    const { api, point, turn, simulation } = withArguments(fixture);
    const body = simulation.add({ shape: crate, position: aloft, isKinematic: true });
    const id = body.GetID();
    const call = (i) => {
      point.Set(wobble(i), aloft[1], 0);
      api.MoveKinematic(id, point, turn, timestep);
    };
    return Object.assign(call, { finish: () => simulation.remove(body) });
  },
  setMass: onBody((body, i) => body.GetMotionProperties().ScaleToMass(1000 + wobble(i))),
  linearDamping: onBody((body, i) => body.GetMotionProperties().SetLinearDamping(wobble(i))),
  gravityScale: onId(({ api }, id, i) => api.SetGravityFactor(id, 1 + wobble(i))),
  'sleep and wake': onId(({ api }, id) => [api.DeactivateBody(id), api.ActivateBody(id)]),
  'type, there and back': onId(({ Jolt, api, wakes }, id) => {
    api.SetMotionType(id, Jolt.EMotionType_Kinematic, wakes);
    api.SetMotionType(id, Jolt.EMotionType_Dynamic, wakes);
  }),
  friction: onId(({ api }, id, i) => api.SetFriction(id, 0.5 + wobble(i))),
  'addJoint and remove'(fixture) {
    const add = hingeAdder(fixture);
    return () => fixture.system.RemoveConstraint(add());
  },
  motor: onHinge((hinge, i) => hinge.SetTargetAngularVelocity(wobble(i))),
  limits: onHinge((hinge, i) => hinge.SetLimits(-1, 1 + wobble(i))),
  angle: onHinge((hinge) => hinge.GetCurrentAngle()),
};
