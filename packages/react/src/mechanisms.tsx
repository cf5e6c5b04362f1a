import type {
  Body,
  CharacterOptions,
  Character as EngineCharacter,
  Ragdoll as EngineRagdoll,
  Vehicle as EngineVehicle,
  JointOptions,
  RagdollOptions,
  SceneWorld,
  VehicleOptions,
  WheelOptions,
} from '@engine/three';
import { type ReactNode, type Ref, type RefObject, useContext, useEffect } from 'react';
import type { Object3D } from 'three';
import { BodyContext } from './bindings/body.ts';
import { CharacterBinding } from './bindings/character.ts';
import type { BodySource, DependentBinding } from './bindings/dependent.ts';
import { JointBinding } from './bindings/joint.ts';
import { RagdollBinding } from './bindings/ragdoll.ts';
import { VehicleBinding } from './bindings/vehicle.ts';
import type { Placement } from './props/placement.ts';
import type { EventProps, GroupProps } from './props/split.ts';
import { useBinding } from './stage/binding.ts';

/** Binds a component that needs the bodies of others. */
function useDependent<Value>(
  call: string,
  Dependent: new (...args: ConstructorParameters<typeof JointBinding>) => DependentBinding<Value>,
  props: object,
): void {
  const nearest = useContext(BodyContext);
  const owner = nearest === 'character' ? undefined : nearest;
  const [binding] = useBinding(call, (call, stage) => new Dependent(call, stage, owner), props);
  // By now the refs of later siblings are set too, and the parent's effects have yet to run.
  useEffect(() => binding.refresh());
}

type JointOfType<Type extends JointOptions['type']> = Extract<
  ReturnType<typeof SceneWorld.prototype.addJoint<Type>>,
  { type: Type }
>;

/** The props of `<Joint>`. Anchors and axes are in world space, as the bodies are when the joint is made. */
export type JointProps = {
  [Type in JointOptions['type']]: Omit<Extract<JointOptions, { type: Type }>, 'body' | 'base'> &
    EventProps<'jointBreak'> & {
      /** The body that the joint holds. The default is the `<RigidBody>` round it. */
      body?: BodySource;
      /** The body that `body` is joined to. The default is the world. */
      base?: BodySource;
      /** Receives the joint, for as long as it has its bodies. */
      ref?: Ref<JointOfType<Type>>;
    };
}[JointOptions['type']];

/** A joint, which exists for as long as its bodies do. One that breaks stays broken until its `key` changes. */
export function Joint(props: JointProps): ReactNode {
  useDependent('<Joint>', JointBinding, props);
  return null;
}

/** One of the `wheels` of `<Vehicle>`. */
export interface WheelProps extends Omit<WheelOptions, 'object'> {
  /** The object that is steered, rolled and sprung, or a ref to it. None by default. */
  object?: Object3D | RefObject<Object3D | null> | null;
}

/** The props of `<Vehicle>`. Positions and directions are in world space, as the chassis is when it first gets wheels. */
export interface VehicleProps
  extends Omit<VehicleOptions, 'body' | 'wheels'>,
    Partial<Pick<EngineVehicle, 'throttle' | 'brake' | 'handbrake' | 'steering'>>,
    EventProps {
  /** The chassis. The default is the `<RigidBody>` round it. */
  body?: BodySource;
  /** From 1 to 64 wheels. */
  wheels: readonly WheelProps[];
  /** Receives the vehicle, for as long as it has its chassis and its wheels' objects. */
  ref?: Ref<EngineVehicle<Body>>;
  /** Anything, such as the wheels' meshes. */
  children?: ReactNode;
}

/** Gives a dynamic body wheels, springs, brakes and an engine. Its events are those of the chassis. */
export function Vehicle(props: VehicleProps): ReactNode {
  useDependent('<Vehicle>', VehicleBinding, props);
  return props.children;
}

/** The props of `<Character>`. `position` is that of its feet, and a new one teleports it. */
export interface CharacterProps
  extends Omit<CharacterOptions, 'object' | 'position'>,
    Placement,
    EventProps,
    GroupProps {
  /** Receives the character. */
  ref?: Ref<EngineCharacter<Body>>;
}

/** A capsule that walks. Its children are kept at its feet, and do not collide. */
export function Character(props: CharacterProps): ReactNode {
  const [binding, group] = useBinding('<Character>', (call, stage) => new CharacterBinding(call, stage), props);
  return (
    <BodyContext value="character">
      <primitive object={binding.group} {...group} />
    </BodyContext>
  );
}

/** The props of `<Ragdoll>`. A new position or rotation puts it there in the animation's pose. */
export interface RagdollProps extends RagdollOptions, Placement, EventProps, GroupProps {
  /** Receives the ragdoll, once there is a skeleton. */
  ref?: Ref<EngineRagdoll>;
}

/** Gives the skeleton inside it bodies and joints. */
export function Ragdoll(props: RagdollProps): ReactNode {
  const [binding, group] = useBinding('<Ragdoll>', (call, stage) => new RagdollBinding(call, stage), props);
  return <primitive object={binding.group} {...group} />;
}
