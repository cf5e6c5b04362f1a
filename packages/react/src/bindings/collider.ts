import type { Body, Collider, ColliderOptions, Shape } from '@engine/three';
import { Matrix4, Object3D } from 'three';
import { changedKeys, type Options, pick } from '../props/compare.ts';
import { isPlacementKey, place, transformed } from '../props/placement.ts';
import { trySet } from '../props/update.ts';
import { Binding, involves } from '../stage/binding.ts';
import type { Stage } from '../stage/stage.ts';
import { componentGroups, Survey } from '../stage/survey.ts';
import type { BodyBinding, ColliderChild } from './body.ts';

export class ColliderBinding extends Binding<Collider<Body>> implements ColliderChild {
  /** The object in the component's place. It has the collider's pose, and its parents say where that is on the body. */
  readonly marker = new Object3D();
  readonly #owner: BodyBinding;
  readonly #ancestors = new Survey(this.stage);
  /** The matrix from the space of the marker's parent to the body's. */
  readonly #frame = new Matrix4();
  #material: Options | undefined;
  /** The options that the collider has, with those that it inherits. */
  #given: Options = {};

  constructor(call: string, stage: Stage, owner: BodyBinding) {
    super(call, stage, undefined);
    this.#owner = owner;
    componentGroups.add(this.marker);
  }

  get isPlane(): boolean {
    return (this.props.options.shape as Shape | undefined)?.kind === 'plane';
  }

  protected override get emitter(): Body | undefined {
    return this.value?.isRemoved ? undefined : this.value?.body;
  }

  protected override isOwn(event: object): boolean {
    return involves(event, (value) => value === this.value);
  }

  override show(): void {
    super.show();
    this.#owner.colliderChildren.add(this);
  }

  /** The body applies its colliders, since their order among its own changes matters. */
  override commit(): void {
    if (this.hasNewProps || !this.value) this.#owner.refresh();
    else this.apply();
  }

  override destroy(): void {
    super.destroy();
    this.#owner.colliderChildren.delete(this);
    this.stage.markStale();
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const { value: body, material, group } = this.#owner;
    if (this.value?.body !== body) this.value = undefined;
    if (!body || body.isRemoved || this.value?.isRemoved) return false;
    const hasMoved = this.#ancestors.readAncestors(this.marker, group);
    if (hasMoved) this.#readFrame(group);
    if (this.value && !hasMoved && changed.length === 0 && material === this.#material) return false;

    const { offset, ...rest } = options;
    const own = place(this.call, { position: offset, ...rest }, this.marker);
    const { position, quaternion, scale } = transformed(own, this.#frame);
    const pose = { offset: position, rotation: quaternion, scale: scale.toArray().map(Math.fround) };
    const given = { ...material, ...pick(rest, (key) => !isPlacementKey(key)), ...pose };
    const keys = changedKeys(this.#given, given);
    [this.#given, this.#material] = [given, material];
    if (this.value && trySet(this.value, given, keys)) return keys.length > 0;
    const old = this.value;
    this.value = body.addCollider(given as unknown as ColliderOptions);
    old?.remove();
    return true;
  }

  protected remove(collider: Collider<Body>): void {
    collider.remove();
  }

  #readFrame(group: Object3D): void {
    this.#frame.identity();
    for (let object = this.marker.parent; object && object !== group; object = object.parent) {
      if (object.matrixAutoUpdate) object.updateMatrix();
      this.#frame.premultiply(object.matrix);
    }
  }
}
