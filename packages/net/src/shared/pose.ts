// Poses as lists of numbers: a position in metres, and then a unit quaternion.

export type Pose = number[];

export const poseLength = 7;
/** Where a pose's quaternion starts. */
export const rotationAt = 3;

export const distanceBetween = (a: Pose, b: Pose): number =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);

/** Returns 1 or -1: the factor that takes b's quaternion to the same half of the sphere as a's. */
const alignment = (a: Pose, b: Pose): number => (a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6] < 0 ? -1 : 1);

/** Returns the distance between two poses' quaternions, which is about half the angle between them. */
export function turnBetween(a: Pose, b: Pose): number {
  const sign = alignment(a, b);
  let sum = 0;
  for (let i = rotationAt; i < poseLength; i++) sum += (a[i] - sign * b[i]) ** 2;
  return Math.sqrt(sum);
}

/** Scales a pose's quaternion to unit length. One that is zero becomes the identity. */
export function normalize(pose: Pose): Pose {
  const length = Math.sqrt(pose[3] ** 2 + pose[4] ** 2 + pose[5] ** 2 + pose[6] ** 2);
  if (length === 0) pose[6] = 1;
  else for (let i = rotationAt; i < poseLength; i++) pose[i] /= length;
  return pose;
}

/** Sets `target` to the pose that is a `fraction` of the way from a to b. */
export function blend(a: Pose, b: Pose, fraction: number, target: Pose): Pose {
  const sign = alignment(a, b);
  for (let i = 0; i < poseLength; i++) target[i] = a[i] + ((i < rotationAt ? b[i] : sign * b[i]) - a[i]) * fraction;
  return normalize(target);
}

/** Returns the move from one pose to another: a translation, and then a rotation vector about the world's axes. */
export function moveBetween(from: Pose, to: Pose): number[] {
  const sign = alignment(from, to);
  const [, , , ax, ay, az, aw] = to;
  const [, , , bx, by, bz, bw] = from;
  // This is the product of `to` and the conjugate of `from`.
  const x = sign * (ax * bw - aw * bx - ay * bz + az * by);
  const y = sign * (ay * bw - aw * by - az * bx + ax * bz);
  const z = sign * (az * bw - aw * bz - ax * by + ay * bx);
  const w = sign * (aw * bw + ax * bx + ay * by + az * bz);
  const sine = Math.sqrt(x * x + y * y + z * z);
  const factor = sine > 0 ? (2 * Math.atan2(sine, w)) / sine : 0;
  return [to[0] - from[0], to[1] - from[1], to[2] - from[2], x * factor, y * factor, z * factor];
}

/** Returns a pose after a move such as `moveBetween()` gives. */
export function moved(pose: Pose, move: readonly number[]): Pose {
  const angle = Math.sqrt(move[3] ** 2 + move[4] ** 2 + move[5] ** 2);
  const factor = angle > 0 ? Math.sin(angle / 2) / angle : 0;
  const [ax, ay, az, aw] = [move[3] * factor, move[4] * factor, move[5] * factor, Math.cos(angle / 2)];
  const [x, y, z, bx, by, bz, bw] = pose;
  return [
    x + move[0],
    y + move[1],
    z + move[2],
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by + ay * bw + az * bx - ax * bz,
    aw * bz + az * bw + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}
