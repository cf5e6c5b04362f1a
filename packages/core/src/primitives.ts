import { checkNumber, type Triple } from './checks.ts';
import { ShapeType } from './generated/abi.ts';
import { limits } from './limits.ts';
import { defineShape, type Shape } from './shape.ts';
import { one } from './vectors.ts';

const checkLength = (call: string, name: string, value: number): number =>
  checkNumber(call, name, value, limits.shapeLength);

function centred(kind: keyof typeof ShapeType, size: Triple, halfHeight = 0): Shape {
  const extent: Triple = [2 * size[0], 2 * (size[1] + halfHeight), 2 * size[2]];
  return defineShape({ kind, type: ShapeType[kind], size, halfHeight, extent });
}

function upright(kind: 'cylinder' | 'cone', radius: number, height: number): Shape {
  return centred(kind, [checkLength(kind, 'radius', radius), checkLength(kind, 'height', height) / 2, radius]);
}

/** A ball. Like every length, the radius is in metres unless the world has `unitsPerMetre`. */
export function sphere(radius: number): Shape {
  return centred('sphere', [checkLength('sphere', 'radius', radius), radius, radius]);
}

/** A centred box with these whole sides along x, y and z, as in `BoxGeometry`. */
export function box(width: number, height: number, depth: number): Shape {
  const half = (name: string, side: number): number => checkLength('box', name, side) / 2;
  return centred('box', [half('width', width), half('height', height), half('depth', depth)]);
}

/** A centred capsule along y. `height` is its straight part, as in `CapsuleGeometry`, and may be 0. */
export function capsule(radius: number, height: number): Shape {
  checkLength('capsule', 'radius', radius);
  return centred('capsule', [radius, radius, radius], height === 0 ? 0 : checkLength('capsule', 'height', height) / 2);
}

/** A centred, perfectly round cylinder along y. */
export function cylinder(radius: number, height: number): Shape {
  return upright('cylinder', radius, height);
}

/** A perfectly round cone with its base at y = -height / 2 and its tip at y = height / 2, as in `ConeGeometry`. */
export function cone(radius: number, height: number): Shape {
  return upright('cone', radius, height);
}

/** The endless plane y = 0, solid below. It cannot be part of a dynamic body. */
export function plane(): Shape {
  return defineShape({ kind: 'plane', type: ShapeType.plane, size: one });
}
