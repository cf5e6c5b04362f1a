import { Matrix4, type Object3D } from 'three';
import { Extent } from './bounds.ts';
import { kindOf, worldMatrixOf } from './transform.ts';

const latest = new Matrix4();
const identity = new Matrix4();

/** The space of an object, in which its children or instances are written. three.js gives no notice when it moves. */
export class Frame {
  readonly object: Object3D | null;
  readonly matrix = new Matrix4();
  readonly inverse = new Matrix4();
  /** Tells how much `inverse` enlarges. */
  readonly inverseExtent = new Extent();
  isIdentity = true;

  constructor(object: Object3D | null) {
    this.object = object;
    this.inverseExtent.addMatrix(this.inverse);
    this.refresh();
  }

  /** Returns whether it has moved. While it is scaled to nothing, as to hide it, it keeps the place it last had. */
  refresh(): boolean {
    worldMatrixOf(this.object, latest);
    if (latest.equals(this.matrix) || kindOf(latest) !== 'regular') return false;
    this.matrix.copy(latest);
    this.inverse.copy(latest).invert();
    this.inverseExtent.clear();
    this.inverseExtent.addMatrix(this.inverse);
    this.isIdentity = latest.equals(identity);
    return true;
  }
}
