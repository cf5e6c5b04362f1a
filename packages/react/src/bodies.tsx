import type { Scenery as EngineScenery, SceneryOptions } from '@engine/bvh';
import {
  type Body,
  type ColliderOptions,
  type Collider as EngineCollider,
  EngineError,
  type Instances,
  type ObjectOptions,
} from '@engine/three';
import { type Key, type ReactNode, type Ref, useContext } from 'react';
import type { ColorRepresentation, Object3D } from 'three';
import { BodyBinding, BodyContext } from './bindings/body.ts';
import { ColliderBinding } from './bindings/collider.ts';
import { InstancesBinding } from './bindings/instances.ts';
import { SceneryBinding } from './bindings/scenery.ts';
import type { Placement } from './props/placement.ts';
import type { EventProps, GroupProps } from './props/split.ts';
import { useBinding } from './stage/binding.ts';

/** The options of `add()`, less the two whose names here place the whole body. */
type BodyOptions = Omit<ObjectOptions, 'rotation' | 'scale'>;

/** The props of `<RigidBody>`. A new position or rotation teleports the body, or moves it there if it is kinematic. */
export interface RigidBodyProps extends BodyOptions, Placement, EventProps, GroupProps {
  /** Receives the body. */
  ref?: Ref<Body>;
}

/**
 * A body that is fitted to the meshes inside it, and again whenever they arrive, change or leave. `<Collider>` children
 * replace the fit, unless `shape` is given too. A dynamic body is disabled while its children give it no collider.
 */
export function RigidBody(props: RigidBodyProps): ReactNode {
  const [binding, group] = useBinding('<RigidBody>', (call, stage) => new BodyBinding(call, stage), props);
  return (
    <BodyContext value={binding}>
      <primitive object={binding.group} {...group} />
    </BodyContext>
  );
}

/** The props of `<Collider>`. `position` is another name for `offset`. Its material is its body's by default. */
export interface ColliderProps
  extends Omit<ColliderOptions, keyof Placement>,
    Placement,
    GroupProps,
    EventProps<'contactBegin' | 'contactEnd' | 'impact' | 'sensorEnter' | 'sensorExit'> {
  /** Receives the collider. */
  ref?: Ref<EngineCollider<Body>>;
}

/** One shape of the `<RigidBody>` round it, placed by the groups between them. Outside of any, it is a static body. */
export function Collider(props: ColliderProps): ReactNode {
  const owner = useContext(BodyContext);
  if (owner === 'character') {
    const message =
      '<Collider>: a <Character> has only its capsule. Put the collider in a <RigidBody type="kinematic">.';
    throw new EngineError('invalid-argument', message);
  }
  if (owner) return <OwnedCollider owner={owner} props={props} />;
  return (
    <RigidBody type="static">
      <Collider {...props} />
    </RigidBody>
  );
}

function OwnedCollider({ owner, props }: { owner: BodyBinding; props: ColliderProps }): ReactNode {
  const [binding, group] = useBinding('<Collider>', (call, stage) => new ColliderBinding(call, stage, owner), props);
  return <primitive object={binding.marker} {...group} />;
}

/** The props of `<Scenery>`. */
export interface SceneryProps extends SceneryOptions, Placement, EventProps, GroupProps {
  /** Receives the scenery, whose `bodies` are those of the meshes that it has at the time. */
  ref?: Ref<EngineScenery>;
}

/** Makes every mesh inside it collide as it is drawn, except those of other components. Meshes may come and go. */
export function Scenery(props: SceneryProps): ReactNode {
  const [binding, group] = useBinding('<Scenery>', (call, stage) => new SceneryBinding(call, stage), props);
  return <primitive object={binding.group} {...group} />;
}

/** One of the `instances` of `<InstancedBodies>`. Its options replace those of the set. */
export interface InstanceProps extends BodyOptions, Pick<Placement, 'position' | 'rotation' | 'quaternion' | 'scale'> {
  /** What tells the instance from the others when the list changes. The default is its index. */
  key?: Key;
  /** The tint of the copy. White by default. */
  color?: ColorRepresentation;
}

/** The props of `<InstancedBodies>`. The options apply to each body, and the placement is that of their parent. */
export interface InstancedBodiesProps extends BodyOptions, Placement, EventProps, Omit<GroupProps, 'children'> {
  /** What each instance is a copy of, such as `gltf.scene`. There is no set for as long as this is null. */
  prop: Object3D | null;
  /** The instances, which are compared by key. None by default. */
  instances?: readonly InstanceProps[];
  /** Whether the copies cast shadows. By default each mesh of the prop decides. */
  castShadow?: boolean;
  /** Whether shadows fall on the copies. By default each mesh of the prop decides. */
  receiveShadow?: boolean;
  /** Receives the set, whose `spawn()` adds a body with no render. */
  ref?: Ref<Instances>;
}

/** Many copies of a prop, each with a body, in one draw call for each of its meshes. */
export function InstancedBodies(props: InstancedBodiesProps): ReactNode {
  const [binding, group] = useBinding('<InstancedBodies>', (call, stage) => new InstancesBinding(call, stage), props);
  return <primitive object={binding.group} {...group} />;
}
