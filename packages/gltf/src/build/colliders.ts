// Finds the shape and the place of each collider and trigger, and keeps the animated ones in place.
import type { Collider, ColliderOptions } from '@engine/core';
import { addOwnBehavior } from '@engine/core/internal';
import type { Body as SceneBody } from '@engine/three';
import { kindOf, type Pose, sameScale } from '@engine/three/internal';
import { Matrix4, type Vector3 } from 'three';
import type { Model } from '../model.ts';
import type { Descriptions } from '../read/description.ts';
import { ImplicitShapes } from './implicit.ts';
import { MeshShapes } from './meshes.ts';
import { naming } from './naming.ts';
import type { Attachment, BodyPlan } from './plan.ts';
import { atFullSize, intoBody, matrixIn, placementOf, poseOf, signsOf, worldOf } from './spaces.ts';

export interface Fitting extends Attachment {
  readonly options: ColliderOptions & { scale: Vector3 };
  /** Takes the shape to its node's space. Undefined if the node is squashed flat. */
  readonly inNode: Matrix4 | undefined;
}

/** Making convex parts takes a while, so every node is measured first, at one moment. */
function measure(model: Model, bodies: BodyPlan[]) {
  return atFullSize(model.sceneNodes, () =>
    bodies.flatMap((body) => {
      const pose = poseOf(body.node.object);
      const toBody = intoBody(pose);
      return body.attachments.map((attachment) => {
        const { object } = attachment.node;
        return { body, attachment, pose, matrix: worldOf(object).premultiply(toBody), signs: signsOf(object.scale) };
      });
    }),
  );
}

/** The colliders of each body. */
export async function fit(
  model: Model,
  descriptions: Descriptions,
  bodies: BodyPlan[],
  unitsPerMetre: number,
): Promise<Map<BodyPlan, Fitting[]>> {
  const [implicit, meshes] = [new ImplicitShapes(unitsPerMetre), new MeshShapes(model, descriptions)];
  const fittings = new Map(bodies.map((body) => [body, [] as Fitting[]]));
  for (const { body, attachment, pose, matrix, signs } of measure(model, bodies)) {
    const { node, volume } = attachment;
    const { geometry, material, filter, sensor } = volume;
    const isDynamic = body.motion?.type === 'dynamic';
    const part = await Promise.resolve()
      .then(() =>
        geometry.type === 'mesh'
          ? meshes.partOf(node, geometry, matrix, isDynamic || sensor)
          : // The specification has a node's negative scale leave an implicit shape unmirrored.
            implicit.partOf(geometry, matrix.clone().scale(signs), isDynamic),
      )
      .catch((error) => Promise.reject(naming(node, error)));

    if (!part) {
      node.approximations.add('Its mesh is left out, since none of its triangles has any area.');
      continue;
    }
    if (part.approximation) node.approximations.add(part.approximation);
    if (node.json.extensions?.EXT_mesh_gpu_instancing && (geometry.type !== 'mesh' || geometry.source !== node)) {
      node.approximations.add('Its shape is placed once, and not at each of its instances.');
    }
    const options = { shape: part.shape, ...placementOf(part.matrix, pose.scale), ...material, ...filter, sensor };
    const inNode = kindOf(matrix) === 'regular' ? matrix.clone().invert().multiply(part.matrix) : undefined;
    fittings.get(body)?.push({ ...attachment, options, inNode });
  }
  return fittings;
}

const latest = new Matrix4();

/** Whether a scale of zero between a collider's node and its body's has switched it off. */
export const isSwitchedOff = ({ node }: BodyPlan, fitting: Fitting): boolean =>
  kindOf(matrixIn(node.object, fitting.node.object, latest)) === 'hidden';

/**
 * Before each step, moves a collider to where its node is on the body. `collider` is undefined while the node is scaled
 * to nothing. `pose` is the one that the body was made with.
 */
export function follow(body: SceneBody, pose: Pose, fitting: Fitting, collider: Collider | undefined): void {
  const { object } = body;
  const { inNode } = fitting;
  if (!object || !inNode) return;
  // Any shear that the body's object has stays with it, so this holds wherever the body goes.
  const toBody = worldOf(object).premultiply(intoBody(pose));
  const seen = new Matrix4().makeScale(0, 0, 0);
  let { scale } = fitting.options;

  addOwnBehavior(body, () => {
    if (matrixIn(object, fitting.node.object, latest).equals(seen)) return;
    seen.copy(latest);
    const placement =
      kindOf(seen) === 'regular' ? placementOf(latest.premultiply(toBody).multiply(inNode), pose.scale) : undefined;
    // The user has taken it off.
    if (collider?.isRemoved) return;
    if (collider && placement && sameScale(placement.scale, scale)) {
      collider.setOffset(placement.offset);
      collider.setRotation(placement.rotation);
      return;
    }
    const next = placement && body.addCollider({ ...fitting.options, ...placement });
    collider?.remove();
    collider = next;
    scale = placement?.scale ?? scale;
  });
}
