// Adds a glTF file's physics to a world. The whole file is read and checked, and its shapes are made, before the world
// is changed.
import { EngineError, type GenericJoint } from '@engine/core';
import { show } from '@engine/core/internal';
import type { Body as SceneBody, SceneCommands } from '@engine/three';
import { hideProxies, kindOf, transformSyncOf } from '@engine/three/internal';
import type { Object3D } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { addBody, switchOff } from './build/bodies.ts';
import { type FittedCollider, fitColliders, isSwitchedOff } from './build/colliders.ts';
import { errorAtNode } from './build/errors.ts';
import { applyGravity } from './build/gravity.ts';
import { jointSettings } from './build/joints.ts';
import { MeshShapes } from './build/meshes.ts';
import { type BodyPlan, Plan } from './build/plan.ts';
import { atFullSize, unitOf, worldOf } from './build/spaces.ts';
import type { Descriptions, JointDescription } from './read/description.ts';
import { readGravity } from './read/gravity.ts';
import { call, Model, type ModelNode } from './read/model.ts';
import { readNodes } from './read/nodes.ts';

/** A way in which the simulation differs from what a file describes. */
export interface Approximation {
  /** The node's name as the file has it, or its path, such as `'nodes[3]'`, if it has no name. */
  readonly node: string;
  /** A sentence for people to read, which says what differs. */
  readonly reason: string;
}

/** The bodies and joints that `addGLTF()` added to a world. */
export interface GLTFPhysics {
  /** The bodies. Each has its node's Object3D as its `object`. */
  readonly bodies: SceneBody[];
  /** The joints. The `base` of each is the body of the joint's node, and its `body` is that of the connected node. */
  readonly joints: GenericJoint<SceneBody>[];
  /** The ways in which the simulation differs from the file. It is empty if there are none. */
  readonly approximations: Approximation[];
  /**
   * Removes the bodies and the joints, and leaves the objects where they are. It also takes back the file's gravity,
   * unless that has been changed since. A second call does nothing.
   */
  remove(): void;
}

/** A joint to be created. An end that has no body is fixed in the world. */
interface JointPlan {
  node: ModelNode;
  joint: JointDescription;
  base: BodyPlan | undefined;
  body: BodyPlan | undefined;
}

async function planJoints(model: Model, descriptions: Descriptions, plan: Plan): Promise<JointPlan[]> {
  const joints: JointPlan[] = [];
  for (const [node, { joint }] of descriptions) {
    if (!joint) continue;
    const { connectedNode } = joint;
    if (connectedNode.isInScene) {
      const [base, body] = [plan.holderOf(node), plan.holderOf(connectedNode)];
      if (base !== body) joints.push({ node, joint, base, body });
      else node.approximations.add('Its joint is left out, since its two ends are fixed to the same thing.');
    } else if (connectedNode.parent) {
      node.approximations.add('Its joint is left out, since its connectedNode is part of something outside the scene.');
    } else {
      await model.load(connectedNode);
      joints.push({ node, joint, base: plan.holderOf(node), body: undefined });
    }
  }
  return joints;
}

/** Creates the bodies and joints. It records each in `made` at once, so that the caller can undo a failure. */
function build(
  world: SceneCommands,
  model: Model,
  colliders: Map<BodyPlan, FittedCollider[]>,
  joints: JointPlan[],
  made: Pick<GLTFPhysics, 'bodies' | 'joints'>,
): void {
  const hiddenBodies = [...colliders.keys()].filter(({ node }) => kindOf(worldOf(node.object)) === 'hidden');
  const switchedOff = new Set([...colliders].flatMap(([plan, all]) => all.filter((each) => isSwitchedOff(plan, each))));
  const bodies = new Map<BodyPlan | undefined, SceneBody>();
  const keep = (body: SceneBody): SceneBody => {
    made.bodies.push(body);
    return body;
  };
  const at = (node: ModelNode, work: () => void): void => {
    try {
      work();
    } catch (error) {
      throw errorAtNode(node, error);
    }
  };

  atFullSize(model.sceneNodes, () => {
    const unit = unitOf(model);
    for (const [plan, all] of colliders) {
      at(plan.node, () => bodies.set(plan, keep(addBody(world, plan, all, switchedOff, unit))));
    }
    for (const { node, joint, base, body } of joints) {
      at(node, () => {
        const settings = jointSettings(node, joint, model.scene as Object3D, unit);
        // Only a base can be the world, and the ends cannot be swapped, since the axes are the base's. So a static body
        // stands in.
        const second = bodies.get(body) ?? keep(world.addBody({ type: 'static', position: settings.anchor }));
        made.joints.push(world.addJoint({ ...settings, base: bodies.get(base), body: second }));
      });
    }
  });

  for (const plan of hiddenBodies) switchOff(world, bodies.get(plan) as SceneBody);
  // A kinematic body must not be carried along by a dynamic ancestor. Setting its velocity stops it from following its
  // object.
  const dynamicNodes = new Set([...colliders.keys()].filter(({ type }) => type === 'dynamic').map(({ node }) => node));
  for (const plan of colliders.keys()) {
    const isStill = plan.type === 'kinematic' && plan.isObjectDriven;
    const mover = isStill && plan.node.closest((node) => node.isAnimated || dynamicNodes.has(node));
    if (mover && dynamicNodes.has(mover)) bodies.get(plan)?.setVelocity([0, 0, 0]);
  }
}

/** The other calls that read a scene graph take a `filter`, so a user may well give one here. */
function refuseOptions(options: object | undefined): void {
  const [key] = Object.keys(options ?? {});
  if (key === undefined) return;
  const advice = 'The file says what collides. Remove the bodies that you do not want, or use addScenery().';
  throw new EngineError('unknown-option', `${call}: there are no options, but it was given ${show(key)}. ${advice}`);
}

/**
 * Builds the bodies, colliders, triggers and joints that `KHR_physics_rigid_bodies` or `OMI_physics_body` describes for
 * `gltf.scene`, at the scene's present position and scale. `gltf` is the result of a plain GLTFLoader, or of
 * `readGLTF()`. Bodies follow the nodes that the file's clips move. A gravity that the file gives for the whole world
 * is applied. A malformed extension rejects with an `EngineError`, and adds nothing.
 */
export function addGLTF(world: SceneCommands, gltf: GLTF): Promise<GLTFPhysics>;
export async function addGLTF(world: SceneCommands, gltf: GLTF, options?: object): Promise<GLTFPhysics> {
  const { core } = transformSyncOf(call, world);
  refuseOptions(options);
  const model = await Model.of(gltf);
  const descriptions = readNodes(model, core.limits);
  const plan = new Plan(descriptions);
  const joints = await planJoints(model, descriptions, plan);
  const meshes = new MeshShapes(model, descriptions);
  const gravity = readGravity(model, core);
  const colliders = await fitColliders(model, meshes, [...plan.bodies.values()], core.unitsPerMetre);

  core.enter(call);
  const made = { bodies: [] as SceneBody[], joints: [] };
  let restoreGravity: (() => void) | undefined;
  const remove = (): void => {
    // Removing a body also removes its joints.
    for (const body of made.bodies) body.remove();
    if (!core.isDisposed) restoreGravity?.();
  };
  try {
    if (descriptions.size > 0) core.change(() => build(world, model, colliders, joints, made));
    if (gravity) restoreGravity = applyGravity(world, model, gravity);
  } catch (error) {
    remove();
    throw error;
  }
  hideProxies(meshes.proxies);
  const approximations = model.sceneNodes.flatMap(({ name, approximations }) =>
    [...approximations].map((reason) => ({ node: name, reason })),
  );
  return { bodies: [...made.bodies], joints: made.joints, approximations, remove };
}
