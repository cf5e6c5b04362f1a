import { type Body, type Collider, EngineError, type ObjectOptions, type RefitOptions } from '@engine/three';
import { createContext } from 'react';
import { Choices } from '../props/choices.ts';
import { type Options, pick } from '../props/compare.ts';
import { isPlacementKey, place, transformed, worldMatrixOf } from '../props/placement.ts';
import { isBodyKey, motionKeys, updateBody } from '../props/update.ts';
import type { Binding } from '../stage/binding.ts';
import { Survey } from '../stage/survey.ts';
import { GroupBinding } from './group-binding.ts';

const isFitKey = (key: string): boolean => !isBodyKey(key) && !isPlacementKey(key);

/** A `<Collider>`, as its body sees it. */
export interface ColliderChild extends Binding<Collider<Body>> {
  /** Whether the collider can only be on a body that is not dynamic. */
  readonly isPlane: boolean;
}

export class BodyBinding extends GroupBinding<Body> {
  readonly colliderChildren = new Set<ColliderChild>();
  /** The joints and vehicles inside the component, which are made as soon as the body is. */
  readonly dependents = new Set<Binding<unknown>>();
  /** The options that the body's colliders have in common. */
  material: Options = {};

  readonly #descendants = new Survey(this.stage);
  #ancestors: Survey | undefined;
  #fitted: readonly Collider<Body>[] = [];
  #isFitReplaced = false;
  /** The type that the props ask for. The program may have given the body another since. */
  #type: Body['type'] | undefined;
  /** Whether the body is disabled until it has a collider. Otherwise it would fall through the floor while it loads. */
  #isWaiting = false;
  readonly #choices = new Choices();

  protected override get emitter(): Body | undefined {
    return this.value?.isRemoved ? undefined : this.value;
  }

  override apply(): void {
    const before = this.value;
    super.apply();
    if (this.value !== before) for (const dependent of this.dependents) dependent.refresh();
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const body = this.value;
    // A body that the program has removed stays so.
    if (body?.isRemoved) return false;
    if (this.hasNewProps) this.material = pick(options, (key) => isFitKey(key) && !shapingKeys.includes(key));
    const hasNewMeshes = this.#readMeshes(options);
    const oldType = this.#type;
    const type = !body || this.hasNewProps || this.#isFitReplaced || hasNewMeshes ? this.#typeOf(options) : oldType;
    this.#type = type;
    const isCarried = this.#readAncestors();
    if (!body) {
      this.#create(options);
      return true;
    }

    const hasNewFit = changed.some((key) => key === 'scale' || (isFitKey(key) && key !== 'filter'));
    const hasChanged = hasNewMeshes || hasNewFit || isCarried || changed.some((key) => key !== 'filter');
    if (!hasChanged && this.colliderChildren.size === 0 && !this.#isWaiting) return false;
    // A plane or a mesh must have left before the body becomes dynamic, and cannot arrive until it has stopped being so.
    const newType = type === oldType ? undefined : type;
    if (newType && newType !== 'dynamic') body.type = newType;
    this.#move(body, options, changed, isCarried);
    if (hasNewFit || hasNewMeshes) this.#refit(body, options);
    for (const child of this.colliderChildren) child.refresh();
    if (newType) body.type = newType;
    const keys = changed.filter((key) => key !== 'type' && key !== 'enabled');
    updateBody(body, options, keys);
    return this.#enable(body, options, changed.includes('enabled')) || hasChanged;
  }

  protected remove(body: Body): void {
    body.remove();
  }

  #create(options: Options): void {
    const { group } = this;
    const { world } = this.stage;
    place(this.call, options, group);
    // A body cannot be made at a scale of zero, but can be given one.
    const isHidden = group.scale.lengthSq() === 0;
    if (isHidden) group.scale.setScalar(1);
    const own: ObjectOptions = { ...pick(options, isBodyKey), type: this.#type };
    const fitted = this.#addFitted({ ...own, ...this.#fitOf(options) });
    const body = fitted ?? world.add(group, { ...own, colliders: [] });
    this.value = body;
    this.#fitted = body.colliders;
    // This finds nothing to fit either, but checks the options of the fit.
    if (!fitted) this.#refit(body, options);
    this.#isWaiting = false;
    for (const child of this.colliderChildren) child.refresh();
    if (this.colliderChildren.size > 0) this.#start(body, options);
    this.#enable(body, options, false);
    if (isHidden) body.setScale(0);
  }

  /** Adds the group, unless it has no triangles yet. Only the engine can tell, since it decides which meshes collide. */
  #addFitted(options: ObjectOptions): Body | undefined {
    try {
      return this.#descendants.withoutOthers(() => this.stage.world.add(this.group, options));
    } catch (error) {
      if (error instanceof EngineError && error.message.includes('has no triangles')) return undefined;
      throw error;
    }
  }

  #typeOf({ type, shape, colliders }: ObjectOptions): Body['type'] {
    if (type !== undefined) return type;
    if (shape === undefined && colliders === undefined && this.colliderChildren.size === 0) return 'dynamic';
    const shapes = [shape, ...(Array.isArray(colliders) ? colliders.map((each) => each?.shape) : [])];
    const hasPlane =
      shapes.some((each) => each?.kind === 'plane') || [...this.colliderChildren].some((each) => each.isPlane);
    return hasPlane ? 'static' : 'dynamic';
  }

  #fitOf(options: Options): RefitOptions {
    const fit = pick(options, isFitKey);
    return this.#isFitReplaced ? { colliders: [], ...fit } : fit;
  }

  #refit(body: Body, options: Options): void {
    const replaces = this.#fitted.filter((collider) => !collider.isRemoved);
    this.#fitted = this.#descendants.withoutOthers(() => body.refit({ ...this.#fitOf(options), replaces }));
  }

  /** Returns whether the meshes that the colliders are fitted to have changed. */
  #readMeshes(options: ObjectOptions): boolean {
    const { shape, colliders, filter } = options;
    const wasReplaced = this.#isFitReplaced;
    this.#isFitReplaced = this.colliderChildren.size > 0;
    const usesMeshes = shape === undefined ? !this.#isFitReplaced && !colliders : typeof shape === 'string';
    let hasChanged = shape === undefined && wasReplaced !== this.#isFitReplaced;
    if (!usesMeshes) return hasChanged;
    hasChanged = this.#descendants.readDescendants(this.group) || hasChanged;
    if (!hasChanged && !this.hasNewProps) return false;
    return this.#choices.read(filter, () => this.#descendants.meshes) || hasChanged;
  }

  /** Returns whether a static body's parents have been given a new place. Other bodies stay where they are in the world. */
  #readAncestors(): boolean {
    const isKnown = this.#ancestors !== undefined;
    this.#ancestors = this.#type === 'static' ? (this.#ancestors ?? new Survey(this.stage)) : undefined;
    return (this.#ancestors?.readAncestors(this.group) ?? false) && isKnown;
  }

  #move(body: Body, options: Options, changed: readonly string[], isCarried: boolean): void {
    if (!isCarried && !changed.some(isPlacementKey)) return;
    const { group } = this;
    const pose = transformed(place(this.call, options, group, changed), worldMatrixOf(group.parent));
    if (isCarried || changed.includes('scale')) body.setScale(pose.scale);
    // A kinematic body follows its group, and so carries what rests on it.
    if (body.type === 'kinematic' && !changed.includes('scale')) return;
    if (isCarried || changed.includes('position')) body.setPosition(pose.position);
    if (isCarried || changed.includes('rotation') || changed.includes('quaternion'))
      body.setQuaternion(pose.quaternion);
  }

  /** Gives the body the motion that it is to start with, which new colliders may have disturbed. */
  #start(body: Body, options: Options): void {
    const given = motionKeys.filter((key) => key in options);
    updateBody(body, options, given);
  }

  /** Returns whether it enabled or disabled the body. */
  #enable(body: Body, options: Options, isNewProp: boolean): boolean {
    const wasWaiting = this.#isWaiting;
    const expectsColliders = this.props.group.children !== undefined && options.colliders === undefined;
    this.#isWaiting = expectsColliders && body.colliders.length === 0 && body.type === 'dynamic';
    if (this.#isWaiting === wasWaiting && !isNewProp) return false;
    body.enabled = !this.#isWaiting && ((options.enabled ?? true) as boolean);
    if (wasWaiting && !this.#isWaiting) this.#start(body, options);
    return true;
  }
}

/** The options of a fit that say what its shapes are, which a `<Collider>` does not inherit. */
const shapingKeys = ['shape', 'colliders', 'offset', 'filter', 'proxies'];

/** The nearest `<RigidBody>` round a component, unless a `<Character>` is nearer. */
export const BodyContext = /* @__PURE__ */ createContext<BodyBinding | 'character' | undefined>(undefined);
