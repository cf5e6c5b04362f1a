// Quickhull (Barber, Dobkin and Huhdanpaa), farthest point first, so that stopping early is the simplification. A
// decomposition wraps some ten thousand clouds, so the working arrays are shared and a volume allocates next to nothing.
//
// Points are rounded to whole numbers, which makes every test of a side exact. Distances are measured as if the cloud
// were stretched to the same extent each way, so that a thin plate keeps its outline.
import {
  along,
  cross,
  dot,
  minus,
  type Plane,
  type Points,
  perpendicular,
  pointAt,
  rangeAlong,
  times,
  unit,
  unitAxes,
  type Vector,
} from './space.ts';

export interface Hull {
  readonly corners: Points;
  /** Each face's three corners, as offsets in `corners`. */
  readonly faces: readonly Vector[];
  readonly planes: readonly Plane[];
  readonly volume: number;
}

export interface Fineness {
  /** At most `mostCorners`. */
  readonly corners: number;
  /** The share of the cloud's extent by which a point may be left outside. */
  readonly tolerance: number;
  /** A thinner cloud is thickened to this, which is at least `leastThickness`. */
  readonly thickness: number;
}

/** Well clear of rounding, so that every hull has a volume. */
export const leastThickness = 16;
export const mostCorners = 96;

/** No corner adds more faces than there are corners. */
const mostFaces = mostCorners * mostCorners;
/** For each face: a normal of whole numbers, its offset, and the factor from heights to shares of the extent. */
const equations = new Float64Array(5 * mostFaces);
const faceCorners = new Uint8Array(3 * mostFaces);
const isGone = new Uint8Array(mostFaces);
const pyramids = new Float64Array(mostFaces);
const liveFaces = new Int32Array(2 * mostCorners);
const seenFaces = new Int32Array(2 * mostCorners);
/** For each directed edge, the last corner to see its face. */
const edgeSeenBy = new Uint8Array(mostCorners * mostCorners);
/** Each corner's offset in the cloud. */
const cornerAt = new Int32Array(mostCorners + 1);
/** The cloud's three axes, each as long as its extent. */
const stretch = new Float64Array(9);

let rounded = new Float64Array(0);
/** The points still outside: their offsets in the cloud, a face that each is above, and how far. */
let outsideAt = new Int32Array(0);
let outsideFace = new Int32Array(0);
let outsideHeight = new Float64Array(0);
let faceCount = 0;
let liveCount = 0;

/** The point farthest from `origin`, not counting what lies along `ignored`. */
function farthest(length: number, origin: Vector, ignored: Vector): number {
  let best = 0;
  let greatest = -1;
  for (let at = 0; at < length; at += 3) {
    const x = rounded[at] - origin[0];
    const y = rounded[at + 1] - origin[1];
    const z = rounded[at + 2] - origin[2];
    const height = x * ignored[0] + y * ignored[1] + z * ignored[2];
    const distance = x * x + y * y + z * z - height * height;
    if (distance > greatest) {
      greatest = distance;
      best = at;
    }
  }
  return best;
}

/** Rounds the cloud and chooses the first four corners. Returns the cloud's axes and its extent along each. */
function seed(points: Points): { axes: Vector[]; extents: number[] } {
  const { length } = points;
  if (rounded.length < length) {
    rounded = new Float64Array(2 * length);
    outsideAt = new Int32Array(length);
    outsideFace = new Int32Array(length);
    outsideHeight = new Float64Array(length);
  }
  for (let i = 0; i < length; i++) rounded[i] = Math.floor(points[i] + 0.5);

  const nothing: Vector = [0, 0, 0];
  cornerAt[0] = farthest(length, pointAt(rounded, 0), nothing);
  const origin = pointAt(rounded, cornerAt[0]);
  cornerAt[1] = farthest(length, origin, nothing);
  const first = unit(minus(pointAt(rounded, cornerAt[1]), origin), unitAxes[0]);
  cornerAt[2] = farthest(length, origin, first);
  const third = unit(cross(first, minus(pointAt(rounded, cornerAt[2]), origin)), perpendicular(first));

  const level = dot(third, origin);
  let tallest = 0;
  cornerAt[3] = 0;
  for (let at = 0; at < length; at += 3) {
    const height = along(third, rounded, at) - level;
    if (Math.abs(height) > Math.abs(tallest)) {
      tallest = height;
      cornerAt[3] = at;
    }
  }
  // The fourth corner must lie behind the first three.
  if (tallest > 0) cornerAt.subarray(1, 3).reverse();

  const axes = [first, cross(third, first), third];
  const extents = axes.map((axis) => {
    const range = rangeAlong(axis, rounded, length);
    return range[1] - range[0];
  });
  return { axes, extents };
}

function thickened(points: Points, [x, y, z]: Vector): Points {
  const result: Points = [];
  for (let at = 0; at < points.length; at += 3) {
    result.push(points[at] + x, points[at + 1] + y, points[at + 2] + z);
    result.push(points[at] - x, points[at + 1] - y, points[at + 2] - z);
  }
  return result;
}

function addFace(a: number, b: number, c: number): void {
  const face = faceCount++;
  const origin = cornerAt[a];
  const ux = rounded[cornerAt[b]] - rounded[origin];
  const uy = rounded[cornerAt[b] + 1] - rounded[origin + 1];
  const uz = rounded[cornerAt[b] + 2] - rounded[origin + 2];
  const vx = rounded[cornerAt[c]] - rounded[origin];
  const vy = rounded[cornerAt[c] + 1] - rounded[origin + 1];
  const vz = rounded[cornerAt[c] + 2] - rounded[origin + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  let stretched = 0;
  for (let at = 0; at < 9; at += 3) {
    const component = x * stretch[at] + y * stretch[at + 1] + z * stretch[at + 2];
    stretched += component * component;
  }
  equations[5 * face] = x;
  equations[5 * face + 1] = y;
  equations[5 * face + 2] = z;
  equations[5 * face + 3] = x * rounded[origin] + y * rounded[origin + 1] + z * rounded[origin + 2];
  equations[5 * face + 4] = 1 / Math.sqrt(stretched);
  faceCorners[3 * face] = a;
  faceCorners[3 * face + 1] = b;
  faceCorners[3 * face + 2] = c;
  isGone[face] = 0;
  liveFaces[liveCount++] = face;
}

/** Six times the volume between a face and a point, exactly. */
function heightAbove(face: number, at: number): number {
  const i = 5 * face;
  return (
    equations[i] * rounded[at] +
    equations[i + 1] * rounded[at + 1] +
    equations[i + 2] * rounded[at + 2] -
    equations[i + 3]
  );
}

/** Replaces the faces that a new corner sees with a fan from it to their rim. */
function addCorner(corner: number): void {
  let seenCount = 0;
  let keptCount = 0;
  for (let i = 0; i < liveCount; i++) {
    const face = liveFaces[i];
    if (heightAbove(face, cornerAt[corner]) <= 0) {
      liveFaces[keptCount++] = face;
      continue;
    }
    seenFaces[seenCount++] = face;
    isGone[face] = 1;
    for (let side = 0, from = faceCorners[3 * face + 2]; side < 3; side++) {
      const to = faceCorners[3 * face + side];
      edgeSeenBy[from * mostCorners + to] = corner;
      from = to;
    }
  }
  liveCount = keptCount;
  for (let i = 0; i < seenCount; i++) {
    for (let side = 0, from = faceCorners[3 * seenFaces[i] + 2]; side < 3; side++) {
      const to = faceCorners[3 * seenFaces[i] + side];
      if (edgeSeenBy[to * mostCorners + from] !== corner) addFace(from, to, corner);
      from = to;
    }
  }
}

/** Returns how many points it leaves outside. */
function grow(pointCount: number, { corners, tolerance }: Fineness): number {
  faceCount = liveCount = 0;
  edgeSeenBy.fill(0, 0, corners * mostCorners);
  addFace(0, 1, 2);
  addFace(1, 0, 3);
  addFace(2, 1, 3);
  addFace(0, 2, 3);
  for (let i = 0; i < pointCount; i++) outsideAt[i] = 3 * i;

  for (let corner = 4, outsideCount = pointCount, firstNewFace = 0; ; corner++) {
    let keptCount = 0;
    let greatest = tolerance;
    for (let i = 0; i < outsideCount; i++) {
      const at = outsideAt[i];
      let face = outsideFace[i];
      let height = outsideHeight[i];
      if (firstNewFace === 0 || isGone[face]) {
        height = 0;
        for (let candidate = firstNewFace; candidate < faceCount; candidate++) {
          const above = heightAbove(candidate, at) * equations[5 * candidate + 4];
          if (above > height) {
            height = above;
            face = candidate;
          }
        }
        if (height === 0) continue;
      }
      outsideAt[keptCount] = at;
      outsideFace[keptCount] = face;
      outsideHeight[keptCount++] = height;
      if (height > greatest) {
        greatest = height;
        cornerAt[corner] = at;
      }
    }
    if (greatest === tolerance || corner === corners) return keptCount;
    outsideCount = keptCount;
    firstNewFace = faceCount;
    addCorner(corner);
  }
}

/** Leaves the hull in the working arrays. Returns the cloud that it is of, and how many of those are left outside. */
function wrap(cloud: Points, fineness: Fineness): { points: Points; outsideCount: number } {
  let points = cloud;
  let frame = seed(points);
  for (let axis = 0; axis < 3; axis++) {
    const lack = fineness.thickness - frame.extents[axis];
    if (lack > 0) points = thickened(points, times(frame.axes[axis], lack / 2));
  }
  if (points !== cloud) frame = seed(points);
  for (let i = 0; i < 9; i++) stretch[i] = frame.axes[(i / 3) | 0][i % 3] * frame.extents[(i / 3) | 0];
  return { points, outsideCount: grow(points.length / 3, fineness) };
}

function wrappedVolume(): number {
  let sum = 0;
  for (let i = 0; i < liveCount; i++) sum -= heightAbove(liveFaces[i], cornerAt[0]);
  return sum / 6;
}

/** The tallest pyramid on each face makes up for most of what simplifying loses, which would favour round pieces. */
export function hullVolume(points: Points, fineness: Fineness): number {
  if (points.length === 0) return 0;
  const { outsideCount } = wrap(points, fineness);
  let lost = 0;
  pyramids.fill(0, 0, faceCount);
  for (let i = 0; i < outsideCount; i++) {
    const face = outsideFace[i];
    const growth = Math.max(heightAbove(face, outsideAt[i]) - pyramids[face], 0);
    pyramids[face] += growth;
    lost += growth / 6;
  }
  return wrappedVolume() + lost;
}

/** Of at least one point. */
export function hullOf(cloud: Points, fineness: Fineness): Hull {
  const { points } = wrap(cloud, fineness);
  const corners: Points = [];
  const offsets = new Int32Array(fineness.corners).fill(-1);
  const offsetOf = (corner: number): number => {
    const at = cornerAt[corner];
    if (offsets[corner] < 0) offsets[corner] = corners.push(points[at], points[at + 1], points[at + 2]) - 3;
    return offsets[corner];
  };
  const faces: Vector[] = [];
  const planes: Plane[] = [];
  for (let i = 0; i < liveCount; i++) {
    const face = liveFaces[i];
    faces.push([
      offsetOf(faceCorners[3 * face]),
      offsetOf(faceCorners[3 * face + 1]),
      offsetOf(faceCorners[3 * face + 2]),
    ]);
    const normal = unit(pointAt(equations, 5 * face), unitAxes[0]);
    planes.push({ normal, offset: along(normal, rounded, cornerAt[faceCorners[3 * face]]) });
  }
  return { corners, faces, planes, volume: wrappedVolume() };
}

export function contains({ planes }: Hull, point: Vector, margin = 0): boolean {
  for (const { normal, offset } of planes) if (dot(normal, point) > offset + margin) return false;
  return true;
}

/** Lets go of the arrays that grew with the largest cloud. */
export function releaseWorkspace(): void {
  rounded = outsideHeight = new Float64Array(0);
  outsideAt = outsideFace = new Int32Array(0);
}
