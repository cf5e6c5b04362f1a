import { checkNumber, limits, type SavedFile } from '@engine/core/internal';
import { Matrix4 } from 'three';

/** Returns the matrix that a file lists. */
export function matrixOf(file: SavedFile, elements: unknown): Matrix4 {
  const list = file.list(elements);
  const read = (_: unknown, i: number): number => checkNumber('loadWorld', 'a matrix', list[i], limits.finite);
  return new Matrix4().fromArray(file.check(() => Array.from({ length: 16 }, read)));
}
