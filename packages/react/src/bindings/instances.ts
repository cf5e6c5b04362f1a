import { type Body, InstancedProp, type Instances, type SpawnOptions } from '@engine/three';
import { Color, type ColorRepresentation, Matrix4, type Mesh, type Object3D } from 'three';
import { Choices } from '../props/choices.ts';
import { changedKeys, isSame, type Options, pick, remembered } from '../props/compare.ts';
import { invalid } from '../props/errors.ts';
import { createPose, isPlacementKey, place, transformed, worldMatrixOf } from '../props/placement.ts';
import { refuseRapierProps } from '../props/rapier-names.ts';
import { motionKeys, tryUpdate } from '../props/update.ts';
import { involves } from '../stage/binding.ts';
import { Survey } from '../stage/survey.ts';
import { GroupBinding } from './group-binding.ts';

/** An item of `instances`, as it was last applied, and its body. */
interface Member {
  item: Options;
  body: Body;
}

const shadowKeys = ['castShadow', 'receiveShadow'] as const;
/** Whether a prop of the component is an option of every body. */
const isCommonKey = (key: string): boolean => key !== 'prop' && key !== 'instances' && !isPlacementKey(key);
/** Whether a key of an item is an option of its body. */
const isOwnKey = (key: string): boolean => key !== 'key' && key !== 'color' && !isPlacementKey(key);
const isOwnShapeKey = (key: string): boolean => isOwnKey(key) && key !== 'userData';
/** Whether an option of `spawn()` holds for the body's life, and is not only the state that it starts in. */
const isLastingKey = (key: string): boolean =>
  isOwnShapeKey(key) && !motionKeys.includes(key) && key !== 'enabled' && key !== 'geometryId';

const pose = /* @__PURE__ */ createPose();
const matrix = /* @__PURE__ */ new Matrix4();
const color = /* @__PURE__ */ new Color();

export class InstancesBinding extends GroupBinding<Instances> {
  #copies: InstancedProp | undefined;
  /** The shadows of each of the copies' meshes, as the prop has them. */
  #ownShadows: Options[] = [];
  readonly #ancestors = new Survey(this.stage);
  /** The group's world matrix when the set was last placed. */
  readonly #toWorld = new Matrix4();
  #members = new Map<unknown, Member>();
  #items: unknown;
  #common: Options = {};
  readonly #choices = new Choices();
  /** The options of their own that bodies were spawned with through the ref. */
  readonly #spawned = new WeakMap<Body, Options>();

  protected override isOwn(event: object): boolean {
    return involves(event, (value) => (value as Body | undefined)?.object === this.#copies);
  }

  protected reconcile(options: Options, allChanged: readonly string[]): boolean {
    const isCarried = this.#ancestors.readAncestors(this.group) && this.#carry();
    if (this.value && !this.hasNewProps) return isCarried;
    const { prop, instances: items = [] } = options;
    if (prop === null) {
      this.destroy();
      return false;
    }
    if (!Array.isArray(items)) throw invalid(this.call, 'instances', 'an array', items);
    if (!(prop as Object3D | undefined)?.isObject3D) throw invalid(this.call, 'prop', 'an Object3D', prop);
    const hasNewChoices = this.#choices.read(options.filter, () => meshesOf(prop as Object3D));
    const changed = allChanged.filter((key) => key !== 'filter' || hasNewChoices);
    const isNewList = items !== this.#items || changed.includes('instances');
    this.#items = items;
    this.#common = pick(options, isCommonKey);
    const toLocal = worldMatrixOf(this.group).clone().invert();
    place(this.call, options, this.group);
    this.#toWorld.copy(worldMatrixOf(this.group));
    let hasChanged = true;

    if (!this.value) {
      this.#members = this.#create(prop as Object3D, items);
    } else {
      const commonKeys = changed.filter(isCommonKey);
      const hasMoved = changed.some(isPlacementKey);
      const needsNewSet = hasMoved || changed.includes('prop');
      if (needsNewSet || !this.#tryUpdateAll(this.value, commonKeys))
        this.#recreate(prop as Object3D, toLocal, hasMoved);
      const hasNewMembers = isNewList && this.#updateMembers(this.value, items);
      hasChanged = isCarried || changed.length > 0 || hasNewMembers;
    }
    for (const [i, mesh] of this.#copies?.children.entries() ?? []) {
      for (const key of shadowKeys) mesh[key] = Boolean(this.props.group[key] ?? this.#ownShadows[i][key]);
    }
    return hasChanged;
  }

  /** Has the bodies that are not dynamic go with the group's parents, and returns whether there are any. */
  #carry(): boolean {
    const toWorld = worldMatrixOf(this.group);
    if (!this.value || toWorld.equals(this.#toWorld)) return false;
    const toLocal = this.#toWorld.clone().invert();
    this.#toWorld.copy(toWorld);
    const members = new Map(Array.from(this.#members.values(), ({ body, item }) => [body, item]));
    const carried = [...this.value].filter((body) => body.type !== 'dynamic');
    for (const body of carried) {
      // A kinematic body may not have reached its last place yet, so its item says where that is.
      const item = members.get(body);
      const local = item ? place(this.call, item, pose) : transformed(stateOf(body), toLocal);
      const { position, quaternion, scale } = transformed(local, toWorld);
      body.setScale(scale);
      if (body.type === 'kinematic') {
        body.moveTo(position, quaternion);
      } else {
        body.setPosition(position);
        body.setQuaternion(quaternion);
      }
    }
    return carried.length > 0;
  }

  protected remove(instances: Instances): void {
    instances.remove();
    this.#copies?.removeFromParent().dispose();
    this.#copies = undefined;
  }

  /** Has a set note the options that it spawns with, which a body cannot tell from those that it inherits. */
  #recordSpawns(instances: Instances): void {
    const spawn = instances.spawn.bind(instances);
    instances.spawn = (options) => {
      const body = spawn(options);
      this.#spawned.set(body, pick(options as unknown as Options, isLastingKey));
      return body;
    };
  }

  /** Returns the key of an item, and throws if `seen` has it. */
  #keyOf(item: Options, index: number, seen: Map<unknown, Member>): unknown {
    if (typeof item !== 'object' || item === null) throw invalid(this.call, `instances[${index}]`, 'an object', item);
    refuseRapierProps(this.call, item);
    const key = item.key ?? index;
    if (seen.has(key)) throw invalid(this.call, `instances[${index}].key`, 'unique', key);
    return key;
  }

  /** Makes the set in bulk, in place of any that there is, and returns its members. */
  #create(prop: Object3D, items: readonly Options[]): Map<unknown, Member> {
    const copies = new InstancedProp(prop, items.length);
    const members = new Map<unknown, Member>();
    const common = this.#common;
    let isUniform = true;
    this.group.add(copies);
    try {
      for (let i = 0; i < items.length; i++) {
        const item = items[i];
        members.set(this.#keyOf(item, i, members), { item: remembered(item), body: undefined as never });
        place(this.call, item, pose);
        matrix.compose(pose.position, pose.quaternion, pose.scale).toArray(copies.instanceMatrix.array, 16 * i);
        if (item.color !== undefined) copies.setColorAt(i, color.set(item.color as ColorRepresentation));
        for (const key in item) isUniform &&= !isOwnShapeKey(key);
      }
      const optionsOf = (i: number) => ({ ...common, ...pick(items[i], isOwnKey) });
      const instances = this.stage.world.addInstances(copies, isUniform ? common : optionsOf);
      this.#recordSpawns(instances);
      if (this.value) this.remove(this.value);
      [this.value, this.#copies] = [instances, copies];
      this.#ownShadows = copies.children.map(({ castShadow, receiveShadow }) => ({ castShadow, receiveShadow }));
    } catch (error) {
      copies.removeFromParent().dispose();
      throw error;
    }
    if (!isUniform) this.value.setDefaults(common);
    let i = 0;
    for (const member of members.values()) {
      member.body = this.value.at(i);
      const { userData } = items[i++];
      if (userData !== undefined) member.body.userData = userData;
    }
    return members;
  }

  /**
   * Makes the set again. Every body, declared or spawned, has a successor that moves as it did, and that has the same
   * place in the group. `toLocal` leads from the world to the group as it was.
   */
  #recreate(prop: Object3D, toLocal: Matrix4, hasMoved: boolean): void {
    const copies = this.#copies as InstancedProp;
    const members = new Map(Array.from(this.#members.values(), (member) => [member.body, member]));
    const bodies = [...(this.value as Instances)];
    const states = bodies.map((body) => ({
      ...stateOf(body),
      restingShapes: body.isSleeping && !hasMoved && shapesOf(body),
    }));
    const items = bodies.map((body, i) => ({
      ...pick(members.get(body)?.item ?? this.#spawned.get(body) ?? {}, isOwnShapeKey),
      ...transformed(states[i], toLocal),
      color: copies.instanceColor ? copies.getColorAt(i, new Color()) : undefined,
      userData: body.userData,
    }));
    const sleepers: Body[] = [];
    for (const [i, { body }] of this.#create(prop, items) as Map<number, Member>) {
      resume(body, states[i]);
      const member = members.get(bodies[i]);
      if (member) member.body = body;
      else this.#spawned.set(body, this.#spawned.get(bodies[i]) ?? {});
      if (states[i].restingShapes && isSame(states[i].restingShapes, shapesOf(body))) sleepers.push(body);
    }
    // A sleeper that has another place or shape may have lost its support. The others sleep on.
    for (const body of sleepers) body.sleep();
  }

  /** Gives every body the common options that have changed, except where an item has its own. */
  #tryUpdateAll(instances: Instances, keys: readonly string[]): boolean {
    if (keys.length === 0) return true;
    instances.setDefaults(this.#common);
    const items = new Map(Array.from(this.#members.values(), ({ body, item }) => [body, item]));
    return [...instances].every((body) => {
      const own = pick(items.get(body) ?? this.#spawned.get(body) ?? {}, isOwnKey);
      const inherited = keys.filter((key) => !(key in own));
      return tryUpdate(body, { ...this.#common, ...own }, inherited);
    });
  }

  /** Returns whether any item differs from its member. */
  #updateMembers(instances: Instances, items: readonly Options[]): boolean {
    const members = new Map<unknown, Member>();
    for (const [i, item] of items.entries()) {
      const key = this.#keyOf(item, i, members);
      members.set(key, this.#members.get(key) as Member);
    }
    for (const [key, { body }] of this.#members) if (!members.has(key)) body.remove();
    const toWorld = worldMatrixOf(this.group);
    let hasChanged = members.size !== this.#members.size;
    let i = 0;
    for (const [key, member] of members) {
      const item = items[i++];
      if (member && isSame(member.item, item)) continue;
      hasChanged = true;
      if (!member) members.set(key, { item: remembered(item), body: this.#spawn(instances, item, toWorld) });
      else if (!member.body.isRemoved) this.#updateMember(instances, member, item, toWorld);
    }
    this.#members = members;
    return hasChanged;
  }

  #spawn(instances: Instances, item: Options, toWorld: Matrix4): Body {
    const { position, quaternion } = transformed(place(this.call, item, pose), toWorld);
    // The set's own motion is meant for each declared instance, but spawn() would leave it out.
    const options = { ...this.#common, ...pick(item, (key) => isOwnKey(key) || key === 'color') };
    return instances.spawn({ ...options, position, quaternion, scale: pose.scale } as SpawnOptions);
  }

  #updateMember(instances: Instances, member: Member, item: Options, toWorld: Matrix4): void {
    const keys = changedKeys(member.item, item).filter((key) => key !== 'key');
    member.item = remembered(item);
    if (!tryUpdate(member.body, { ...this.#common, ...pick(item, isOwnKey) }, keys.filter(isOwnKey))) {
      const [old, state] = [member.body, stateOf(member.body)];
      member.body = this.#spawn(instances, item, toWorld);
      old.remove();
      member.body.setPosition(state.position);
      member.body.setQuaternion(state.quaternion);
      resume(member.body, state);
    }

    const { body } = member;
    const { position, quaternion, scale } = transformed(place(this.call, item, pose), toWorld);
    const [hasMoved, hasTurned] = [keys.includes('position'), keys.includes('rotation') || keys.includes('quaternion')];
    if (keys.includes('scale')) body.setScale(scale);
    if (body.type === 'kinematic' && (hasMoved || hasTurned)) {
      body.moveTo(position, quaternion);
    } else {
      if (hasMoved) body.setPosition(position);
      if (hasTurned) body.setQuaternion(quaternion);
    }
    if (keys.includes('color')) {
      this.#copies?.setColorAt(body.instanceId as number, color.set((item.color ?? 0xffffff) as ColorRepresentation));
    }
  }
}

const meshesOf = (prop: Object3D) => prop.getObjectsByProperty('isMesh', true) as Mesh[];

const shapesOf = (body: Body): unknown[] =>
  body.colliders.map((each) => [each.shape, each.getOffset(), each.getRotation()]);

function stateOf(body: Body) {
  const { position, quaternion, scale } = createPose();
  return {
    position: body.getPosition(position),
    quaternion: body.getQuaternion(quaternion),
    scale: body.getScale(scale),
    velocity: body.getVelocity(),
    angularVelocity: body.getAngularVelocity(),
    enabled: body.enabled,
  };
}

function resume(body: Body, { velocity, angularVelocity, enabled }: ReturnType<typeof stateOf>): void {
  body.setVelocity(velocity);
  body.setAngularVelocity(angularVelocity);
  if (!enabled) body.enabled = false;
}
