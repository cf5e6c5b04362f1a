// Boxes, spheres, capsules, cylinders and cones: recognised in three.js's own geometries, or wrapped round any points.
import { box, capsule, cone, cylinder, type Shape, sphere } from '@engine/core';
import { Box3, type BufferGeometry, Matrix4, Vector3, Vector4 } from 'three';

export type PrimitiveKind = 'box' | 'sphere' | 'capsule' | 'cylinder' | 'cone';

export interface Primitive {
  kind: PrimitiveKind;
  shape: Shape;
  /** From the shape to the space of what it stands for. */
  matrix: Matrix4;
}

type Parameters = Record<string, number>;
type Generated = BufferGeometry & {
  parameters?: Parameters;
  constructor: { fromJSON?(parameters: Parameters): BufferGeometry };
};

/** With fewer sides than this, a cylinder or a cone was meant as a prism or a pyramid. */
const leastRoundSides = 8;
/** From this detail on, a subdivided polyhedron was meant as a ball. */
const leastRoundDetail = 2;
/** How far a vertex may be from where it belongs, as a share of the geometry's size. */
const tolerance = 1e-4;
/** For a flat thing of this size: enough for a prop to have mass, and too little to be seen over a floor. */
const leastThickness = (size: number): number => Math.max(Math.min(0.002 * size, 0.002), 1e-4 * size);

const reaches = (angle: number, whole: number): boolean => angle > whole - 1e-3;

function shapeFrom(type: string, p: Parameters): [PrimitiveKind, Shape] | undefined {
  const sized = (...lengths: number[]): boolean => lengths.every((length) => length > 0 && length < Infinity);
  const round = p.radialSegments >= leastRoundSides && reaches(p.thetaLength, 2 * Math.PI);
  switch (type) {
    case 'BoxGeometry':
      return sized(p.width, p.height, p.depth) ? ['box', box(p.width, p.height, p.depth)] : undefined;
    case 'SphereGeometry': {
      const whole = reaches(p.phiLength, 2 * Math.PI) && reaches(p.thetaLength - p.thetaStart, Math.PI);
      return whole && sized(p.radius) ? ['sphere', sphere(p.radius)] : undefined;
    }
    case 'IcosahedronGeometry':
    case 'DodecahedronGeometry':
      return p.detail >= leastRoundDetail && sized(p.radius) ? ['sphere', sphere(p.radius)] : undefined;
    case 'CapsuleGeometry': {
      // `length` was renamed in r176.
      const height = p.height ?? p.length;
      return sized(p.radius, height) ? ['capsule', capsule(p.radius, height)] : undefined;
    }
    case 'CylinderGeometry':
      if (!round || !sized(p.radiusBottom, p.height)) return undefined;
      if (p.radiusTop === 0) return ['cone', cone(p.radiusBottom, p.height)];
      return p.radiusTop === p.radiusBottom ? ['cylinder', cylinder(p.radiusTop, p.height)] : undefined;
    case 'ConeGeometry':
      return round && sized(p.radius, p.height) ? ['cone', cone(p.radius, p.height)] : undefined;
    default:
      return undefined;
  }
}

/**
 * The primitive that a geometry of three.js's own is. Its `parameters` go on describing it as it was made, so it is
 * made again and compared, which tells how it has been moved, turned or scaled since, or that it was reshaped.
 */
export function recognise(geometry: BufferGeometry): Primitive | undefined {
  const { parameters, constructor: maker } = geometry as Generated;
  const found = parameters && shapeFrom(geometry.type, parameters);
  const original = found && maker.fromJSON?.(parameters);
  const matrix = original && transformBetween(original, geometry);
  return matrix && { kind: found[0], shape: found[1], matrix };
}

/** The affine map that takes each vertex of one geometry to the same vertex of the other, if there is one. */
function transformBetween(original: BufferGeometry, geometry: BufferGeometry): Matrix4 | undefined {
  const from = original.getAttribute('position');
  const to = geometry.getAttribute('position');
  if (from.count !== to.count) return undefined;

  // Least squares: M = (Σ q pᵀ)(Σ p pᵀ)⁻¹.
  const [own, mixed] = [new Matrix4().multiplyScalar(0), new Matrix4().multiplyScalar(0)];
  const [p, q] = [new Vector4(), new Vector4()];
  for (let i = 0; i < from.count; i++) {
    p.set(from.getX(i), from.getY(i), from.getZ(i), 1);
    q.set(to.getX(i), to.getY(i), to.getZ(i), 1);
    for (let cell = 0; cell < 16; cell++) {
      own.elements[cell] += p.getComponent(cell & 3) * p.getComponent(cell >> 2);
      mixed.elements[cell] += q.getComponent(cell & 3) * p.getComponent(cell >> 2);
    }
  }
  const matrix = mixed.multiply(own.invert());
  // Rounding would leave an untouched geometry very slightly turned.
  matrix.fromArray(matrix.elements.map((cell) => (Math.abs(cell - Math.round(cell)) < 1e-9 ? Math.round(cell) : cell)));

  const [expected, actual, bounds] = [new Vector3(), new Vector3(), new Box3()];
  let error = 0;
  for (let i = 0; i < from.count; i++) {
    bounds.expandByPoint(actual.fromBufferAttribute(to, i));
    error = Math.max(error, expected.fromBufferAttribute(from, i).applyMatrix4(matrix).distanceTo(actual));
  }
  return error <= tolerance * bounds.getSize(actual).length() ? matrix : undefined;
}

/** Turns that take y to each axis. */
const yTo = (axis: number): Matrix4 =>
  axis === 1
    ? new Matrix4()
    : axis === 0
      ? new Matrix4().makeRotationZ(-Math.PI / 2)
      : new Matrix4().makeRotationX(Math.PI / 2);

/** A primitive round the points, centred on their bounding box. They must not all be in one place. */
export function wrap(kind: PrimitiveKind, positions: Float32Array): Primitive {
  const bounds = new Box3().setFromArray(positions);
  const centre = bounds.getCenter(new Vector3());
  const size = bounds.getSize(new Vector3());
  size.max(
    new Vector3().setScalar(
      Math.min(size.x, size.y, size.z) > 1e-6 * size.length() ? 0 : leastThickness(size.length()),
    ),
  );
  const sides = size.toArray();
  const point = new Vector3();

  const most = (measure: (offset: Vector3) => number): number => {
    let result = 0;
    for (let i = 0; i < positions.length; i += 3) {
      result = Math.max(result, measure(point.fromArray(positions, i).sub(centre)));
    }
    return result;
  };
  const radiusAbout = (axis: number): number =>
    Math.max(
      most((offset) => offset.setComponent(axis, 0).length()),
      Math.min(...sides) / 2,
    );
  const along = (axis: number, shape: Shape): Primitive => ({ kind, shape, matrix: yTo(axis).setPosition(centre) });

  switch (kind) {
    case 'box':
      return along(1, box(size.x, size.y, size.z));
    case 'sphere':
      return along(1, sphere(most((offset) => offset.length())));
    case 'cone':
      return along(1, cone(radiusAbout(1), size.y));
    case 'cylinder': {
      // Upright unless another axis fits clearly better, as it does for a wheel or a log.
      const volumes = sides.map((side, axis) => side * radiusAbout(axis) ** 2 * (axis === 1 ? 0.99 : 1));
      const axis = volumes.indexOf(Math.min(...volumes));
      return along(axis, cylinder(radiusAbout(axis), sides[axis]));
    }
    case 'capsule': {
      const axis = size.y === Math.max(...sides) ? 1 : sides.indexOf(Math.max(...sides));
      const radius = Math.min(radiusAbout(axis), sides[axis] / 2);
      const height = sides[axis] - 2 * radius;
      return along(axis, height > 0 ? capsule(radius, height) : sphere(radius));
    }
  }
}
