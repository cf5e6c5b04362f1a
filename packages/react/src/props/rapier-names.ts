import { EngineError } from '@engine/three';

/** The props of @react-three/rapier that have other names here, and what to write for each. */
const advice = new Map([
  ['timeStep', 'Use timestep'],
  ['updatePriority', 'Use priority'],
  ['linearVelocity', 'Use velocity'],
  ['lockRotations', 'Use lockRotation="xyz"'],
  ['lockTranslations', 'Use lockPosition="xyz"'],
  ['enabledRotations', 'Use lockRotation, which names the locked axes'],
  ['enabledTranslations', 'Use lockPosition, which names the locked axes'],
  ['collisionGroups', 'Use groups and collidesWith'],
  ['frictionCombineRule', 'Use frictionCombine'],
  ['restitutionCombineRule', 'Use restitutionCombine'],
  ['massProperties', 'Use mass, centerOfMass and inertia'],
  ['includeInvisible', 'Use filter'],
  ['ccd', 'Leave it out, since fast bodies are always caught'],
  ['onCollisionEnter', 'Use onContactBegin'],
  ['onCollisionExit', 'Use onContactEnd'],
  ['onIntersectionEnter', 'Use onSensorEnter'],
  ['onIntersectionExit', 'Use onSensorExit'],
  ['onContactForce', 'Use onImpact'],
]);

/** Throws for a prop of @react-three/rapier, with the name of ours. */
export function refuseRapierProps(call: string, props: object): void {
  for (const key in props) {
    if (!advice.has(key) || Reflect.get(props, key) === undefined) continue;
    throw new EngineError('invalid-argument', `${call}: ${key} is a prop of @react-three/rapier. ${advice.get(key)}.`);
  }
}
