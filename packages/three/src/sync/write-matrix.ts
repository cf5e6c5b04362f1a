// Gives an object a world transform, whatever its parent is and however it is set to update its matrices.
import { type Matrix4, type Object3D, Vector3 } from 'three';
import { isSheared, type Pose, sameScale } from '../scene/transform.ts';

export interface WrittenObject {
  readonly object: Object3D;
  /** Whether `matrixAutoUpdate` was turned off here, because no position, rotation and scale give the needed matrix. */
  holdsMatrix: boolean;
}

const point = new Vector3();
const rotation = [0.5, 0.5, 0.5, 0.5];

/** Writes the object's matrix, and leaves its pose in its parent's space in `pose`, for `writePose()`. */
export function writeMatrix(written: WrittenObject, world: Matrix4, parentInverse: Matrix4, pose: Pose): void {
  const { object } = written;
  if (!object.matrixWorldAutoUpdate) object.matrixWorld.copy(world);
  object.matrix.multiplyMatrices(parentInverse, world);
  object.matrixWorldNeedsUpdate = true;
  if (object.matrixAutoUpdate || written.holdsMatrix) {
    written.holdsMatrix = isSheared(object.matrix);
    object.matrixAutoUpdate = !written.holdsMatrix;
  }
  pose.setFromMatrix(object.matrix, object.scale);
  if (object.pivot) pose.position.copy(point.copy(object.pivot).applyMatrix4(object.matrix).sub(object.pivot));
}

export function writePose(object: Object3D, pose: Pose): void {
  object.position.copy(pose.position);
  // Each write makes three.js compute Euler angles. copy() would also read through getters, whose numbers V8 may box.
  if (!object.quaternion.equals(pose.quaternion)) object.quaternion.fromArray(pose.quaternion.toArray(rotation));
  // The engine stores scales as floats, so the user's exact numbers are kept unless the scale has really changed.
  if (!sameScale(object.scale, pose.scale)) object.scale.copy(pose.scale);
}

/** Gives the object a scale of zero. */
export function hideObject(object: Object3D): void {
  object.scale.setScalar(0);
  object.matrix.scale(object.scale);
  object.matrixWorldNeedsUpdate = true;
}
