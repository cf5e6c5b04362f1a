// Havok's calls that do what ours of the same name do.

import { aloft, crate, wobble } from './fixture.mjs';

const vector = [0, 0, 0];
function set(x, y, z) {
  [vector[0], vector[1], vector[2]] = [x, y, z];
  return vector;
}
const small = (i) => set(wobble(i), 0, 0);
const origin = [0, 0, 0];

const onBody = (call) => (fixture) => (i) => call(fixture.havok, fixture.bodyAt(i), i, fixture);

function hingeOf({ havok, bodies: [base, body] }) {
  const { LINEAR_X, LINEAR_Y, LINEAR_Z, ANGULAR_Y, ANGULAR_Z } = havok.ConstraintAxis;
  const [, joint] = havok.HP_Constraint_Create();
  havok.HP_Constraint_SetParentBody(joint, base);
  havok.HP_Constraint_SetChildBody(joint, body);
  havok.HP_Constraint_SetAnchorInParent(joint, origin, [0, 1, 0], [1, 0, 0]);
  havok.HP_Constraint_SetAnchorInChild(joint, [-2, 0, 0], [0, 1, 0], [1, 0, 0]);
  for (const axis of [LINEAR_X, LINEAR_Y, LINEAR_Z, ANGULAR_Y, ANGULAR_Z]) {
    havok.HP_Constraint_SetAxisMode(joint, axis, havok.ConstraintAxisLimitMode.LOCKED);
  }
  havok.HP_Constraint_SetEnabled(joint, 1);
  return joint;
}

function removeJoint(havok, joint) {
  havok.HP_Constraint_SetEnabled(joint, 0);
  havok.HP_Constraint_Release(joint);
}

const onHinge = (call) => (fixture) => {
  const { havok } = fixture;
  const [joint, axis] = [hingeOf(fixture), havok.ConstraintAxis.ANGULAR_X];
  return Object.assign((i) => call(havok, joint, axis, i), { finish: () => removeJoint(havok, joint) });
};

export const cases = {
  getPosition: onBody((havok, body) => havok.HP_Body_GetPosition(body)),
  getQuaternion: onBody((havok, body) => havok.HP_Body_GetOrientation(body)),
  getVelocity: onBody((havok, body) => havok.HP_Body_GetLinearVelocity(body)),
  getAngularVelocity: onBody((havok, body) => havok.HP_Body_GetAngularVelocity(body)),
  mass: onBody((havok, body) => havok.HP_Body_GetMassProperties(body)),
  isSleeping: onBody((havok, body) => havok.HP_Body_GetActivationState(body)),
  setVelocity: onBody((havok, body, i) => havok.HP_Body_SetLinearVelocity(body, small(i))),
  setAngularVelocity: onBody((havok, body, i) => havok.HP_Body_SetAngularVelocity(body, small(i))),
  applyAngularImpulse: onBody((havok, body, i) => havok.HP_Body_ApplyAngularImpulse(body, small(i))),
  'applyImpulse at a point': onBody((havok, body, i) => havok.HP_Body_ApplyImpulse(body, origin, small(i))),
  setPosition: onBody((havok, body, i, { places, size }) => {
    const place = places[i % size];
    havok.HP_Body_SetPosition(body, set(place[0] + wobble(i), 0.5, place[2]));
  }),
  setQuaternion: onBody((havok, body, i) => havok.HP_Body_SetOrientation(body, [0, wobble(i), 0, 1])),
  moveTo({ havok, simulation }) {
    const body = simulation.add({ shape: crate, position: aloft, isKinematic: true });
    const call = (i) => havok.HP_Body_SetTargetQTransform(body, [set(wobble(i), aloft[1], 0), [0, 0, 0, 1]]);
    return Object.assign(call, { finish: () => simulation.remove(body) });
  },
  linearDamping: onBody((havok, body, i) => havok.HP_Body_SetLinearDamping(body, wobble(i))),
  gravityScale: onBody((havok, body, i) => havok.HP_Body_SetGravityFactor(body, 1 + wobble(i))),
  'enabled, off and on': onBody((havok, body, _, { world }) => {
    havok.HP_World_RemoveBody(world, body);
    havok.HP_World_AddBody(world, body, false);
  }),
  'type, there and back': onBody((havok, body) => {
    havok.HP_Body_SetMotionType(body, havok.MotionType.KINEMATIC);
    havok.HP_Body_SetMotionType(body, havok.MotionType.DYNAMIC);
  }),
  'addJoint and remove': (fixture) => () => removeJoint(fixture.havok, hingeOf(fixture)),
  motor: onHinge((havok, joint, axis, i) => {
    havok.HP_Constraint_SetAxisMotorVelocityTarget(joint, axis, wobble(i));
    havok.HP_Constraint_SetAxisMotorMaxForce(joint, axis, 10);
  }),
  limits: onHinge((havok, joint, axis, i) => {
    havok.HP_Constraint_SetAxisMinLimit(joint, axis, -1);
    havok.HP_Constraint_SetAxisMaxLimit(joint, axis, 1 + wobble(i));
  }),
};
