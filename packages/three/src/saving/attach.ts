// Binds the bodies of a loaded world to the objects of a scene, as the save's extension `three` describes. The engine's
// state is left exactly as it was loaded. The extension is no more trusted than the rest of the file.
import { EngineError, type LoadOptions, type Shape } from '@engine/core';
import {
  checkFunction,
  checkInteger,
  checkOptions,
  type Entry,
  invalid,
  type Loaded,
  limits,
  loadKeys,
  range,
  type SavedFile,
  show,
} from '@engine/core/internal';
import { type BatchedMesh, Color, type InstancedMesh, type Mesh, type Object3D } from 'three';
import { checkObjectOptions } from '../fitting/object-options.ts';
import { createTarget } from '../instancing/add-instances.ts';
import { type InstanceSource, InstanceTemplate } from '../instancing/instance-template.ts';
import type { ObjectTarget } from '../objects/object-target.ts';
import { KinematicSceneryTarget, type SceneryPlacement, StaticSceneryTarget } from '../objects/scenery-targets.ts';
import { selfAndAncestors } from '../ragdoll/rig.ts';
import { checkObject3D, instanceIdsOf, isBatched, isInstanced, isMesh, nameOf } from '../scene/object-types.ts';
import { hideProxies } from '../scene/scene-graph.ts';
import type { WrittenTarget } from '../sync/sync-target.ts';
import { isWritten, type TransformSync } from '../sync/transform-sync.ts';
import type { WheelTarget } from '../vehicle/wheel-target.ts';
import type { SceneCommands } from '../world/scene-world.ts';
import { sceneryPrefix } from './describe.ts';
import { matrixOf } from './matrix.ts';
import { NodeFinder, type SavedNode } from './node-names.ts';
import { RagdollLoader } from './ragdoll-loader.ts';
import { SceneryShapes } from './scenery-shapes.ts';

/** What a save knows of an object that the scene lacks. */
export interface MissingObject {
  /** The object's name. */
  readonly name: string;
  /** The `userData` of its body, or of its first instance's. */
  readonly userData: unknown;
}

/** The options of `loadWorld()`. */
export interface SceneLoadOptions extends LoadOptions {
  /**
   * The scene, as it is when freshly loaded. Each body is bound to the object that has the same place in it as the one
   * that it was saved with. Without a scene or `createObject`, the bodies have no objects.
   */
  scene?: Object3D;
  /**
   * Makes an object that the scene lacks, such as one that was spawned in play. An object with no parent is added to
   * the scene, and undefined leaves the body without one. By default a missing object is an error.
   */
  createObject?: (missing: MissingObject) => Object3D | undefined;
}

const call = 'loadWorld';
const keys: ReadonlySet<string> = new Set([...loadKeys, 'scene', 'createObject']);

const mismatch = (reason: string): EngineError =>
  new EngineError('invalid-argument', `${call}: the scene does not fit the save: ${reason}.`);

/** Deletes and adds instances until a BatchedMesh has just these. */
function setInstances(mesh: BatchedMesh, rows: Int32Array, geometryIds: Uint32Array): void {
  const [present, wanted] = [new Set(instanceIdsOf(call, mesh)), new Set(rows)];
  try {
    for (const [i, row] of rows.entries()) {
      while (!present.has(row)) {
        if (mesh.instanceCount >= mesh.maxInstanceCount) mesh.setInstanceCount(2 * mesh.instanceCount + 1);
        present.add(mesh.addInstance(geometryIds[i]));
      }
      mesh.setGeometryIdAt(row, geometryIds[i]);
    }
  } catch {
    throw mismatch(`${nameOf(mesh)} lacks a geometry that its instances had`);
  }
  for (const row of present) if (!wanted.has(row)) mesh.deleteInstance(row);
}

export class SceneLoader {
  /** The options that are the core's. */
  readonly coreOptions: LoadOptions;
  readonly #options: SceneLoadOptions;
  readonly #finder: NodeFinder | undefined;
  readonly #objects = new Map<number, Object3D | undefined>();
  readonly #sceneryShapes = new Map<Mesh, SceneryShapes>();
  #file!: SavedFile;
  #saved!: Entry;

  constructor(options: SceneLoadOptions) {
    checkOptions(call, 'options', options, keys);
    const { scene, createObject, ...coreOptions } = options;
    if (scene !== undefined) checkObject3D(call, 'scene', scene);
    if (createObject !== undefined) checkFunction(call, 'createObject', createObject);
    this.coreOptions = coreOptions;
    this.#options = { scene, createObject };
    this.#finder = scene && new NodeFinder(scene);
  }

  /** Makes a shape of the scenery that was left out, as `addScenery()` made it. */
  readonly supplyShape = (file: SavedFile, name: string): Shape | undefined => {
    if (!name.startsWith(sceneryPrefix)) return undefined;
    if (!this.#options.scene) throw invalid(call, 'scene', 'given, since the save has left out its scenery', undefined);
    this.#open(file);
    const index = name.slice(sceneryPrefix.length);
    if (String(Number(index)) !== index) return undefined;
    const { node, instanceId, preTransform } = file.entryAt(this.#saved.scenery, Number(index));
    const mesh = this.#objectOf(node, undefined);
    if (!mesh || !isMesh(mesh)) throw mismatch(`it lacks the mesh ${this.#pathOf(node)}`);
    const shapes = this.#sceneryShapes.get(mesh) ?? new SceneryShapes(call, mesh);
    this.#sceneryShapes.set(mesh, shapes);
    const shape = shapes.take(instanceId, preTransform && matrixOf(file, preTransform));
    if (!shape) throw mismatch(`${nameOf(mesh)} lacks the triangles that it had`);
    return shape;
  };

  /** Binds the bodies, makes the objects of the joints, characters and vehicles, and draws the world. */
  attach(
    world: SceneCommands,
    loaded: Loaded,
    transformSync: TransformSync,
    objects: ObjectTarget,
    wheels: WheelTarget,
  ): void {
    const { scene, createObject } = this.#options;
    this.#open(loaded.file);
    if (!scene && !createObject) {
      loaded.createObjects();
      return;
    }
    const { file, core } = loaded;
    transformSync.reserveBindings(call, 0);
    for (const entry of file.entries(this.#saved.objects)) {
      const [bodyIndex, object] = this.#claim(loaded, transformSync, entry);
      if (object)
        objects.bind(
          bodyIndex,
          object,
          entry.shear && matrixOf(this.#file, entry.shear),
          entry.isPositionOnly === true,
        );
      core.wasm.syncRequest(bodyIndex);
    }
    for (const entry of file.entries(this.#saved.instances)) this.#attachSet(loaded, transformSync, entry);
    this.#attachScenery(loaded, transformSync);
    const ragdolls = file.entries(this.#saved.ragdolls).map((entry) => this.#bindRagdoll(loaded, transformSync, entry));
    loaded.createObjects();
    const joints = new Map(ragdolls.length > 0 ? world.joints().map((joint) => [joint.id, joint]) : []);
    for (const ragdoll of ragdolls) file.check(() => ragdoll?.join(world, joints));
    for (const entry of file.entries(this.#saved.wheels)) this.#attachWheels(loaded, transformSync, wheels, entry);
    hideProxies(file.list(this.#saved.proxies).flatMap((node) => (this.#find(node) as Mesh | undefined) ?? []));
    this.#draw(loaded, transformSync);
  }

  #open(file: SavedFile): void {
    this.#file = file;
    this.#saved = file.extension('three');
  }

  #nodeAt(index: unknown): SavedNode {
    const node = this.#file.entryAt(this.#saved.nodes, index);
    return this.#file.check(() => {
      if (typeof node.name !== 'string') throw invalid(call, "an object's name", 'a string', node.name);
      if (node.parent !== undefined)
        checkInteger(call, "an object's parent", node.parent, range(0, (index as number) - 1));
      if (node.look !== undefined) checkInteger(call, 'nthAlike', node.nthAlike, limits.finiteNonNegative);
      return { ...node, nth: checkInteger(call, 'nth', node.nth, limits.finiteNonNegative) } as SavedNode;
    });
  }

  /** Returns the indices of the entries from the root's child down to this one. */
  #ancestryOf(index: unknown, isKnown = (_index: number) => false): number[] {
    const indices: number[] = [];
    for (let at = index as number | undefined; indices.length === 0 || at !== undefined; at = this.#nodeAt(at).parent) {
      indices.push(at as number);
      if (isKnown(at as number)) break;
    }
    return indices.reverse();
  }

  #pathOf(index: unknown): string {
    const steps = this.#ancestryOf(index).map((at) => this.#nodeAt(at));
    return show(steps.map(({ name, type, nth }) => `${name || String(type).trim()}${nth ? `[${nth}]` : ''}`).join('/'));
  }

  #find(index: unknown): Object3D | undefined {
    const objects = this.#objects;
    for (const at of this.#ancestryOf(index, (each) => objects.has(each))) {
      if (objects.has(at)) continue;
      const node = this.#nodeAt(at);
      objects.set(
        at,
        this.#finder?.find(node, node.parent === undefined ? this.#options.scene : objects.get(node.parent)),
      );
    }
    return objects.get(index as number);
  }

  /** Finds an object, or has the user make it. `transformSync` tells which are taken. */
  #objectOf(index: unknown, userData: unknown, transformSync?: TransformSync): Object3D | undefined {
    const { scene, createObject } = this.#options;
    const found = this.#find(index);
    if (found && !transformSync?.owners.has(found)) return found;
    if (!createObject) throw mismatch(`it lacks the object ${this.#pathOf(index)}. Add that, or pass createObject`);
    const object = createObject({ name: this.#nodeAt(index).name, userData });
    if (object === undefined) return undefined;
    checkObject3D(call, 'what createObject returned', object);
    transformSync?.checkUnowned(call, object);
    if (!object.parent) scene?.add(object);
    this.#objects.set(index as number, object);
    return object;
  }

  #unboundBody(loaded: Loaded, transformSync: TransformSync, id: unknown): number {
    const bodyIndex = loaded.indexOf(id);
    if (!transformSync.targetOf(bodyIndex)) return bodyIndex;
    return this.#file.check(() => {
      throw invalid(call, 'a body', 'bound to one object', id);
    });
  }

  #claim(loaded: Loaded, transformSync: TransformSync, { body, node }: Entry): [number, Object3D | undefined] {
    const bodyIndex = this.#unboundBody(loaded, transformSync, body);
    return [bodyIndex, this.#objectOf(node, loaded.userDataOf(body), transformSync)];
  }

  #attachSet(loaded: Loaded, transformSync: TransformSync, entry: Entry): void {
    const { file } = loaded;
    const ids = file.check(() => file.arrays.read('bodies', entry.bodies, 'f64'));
    const userData = ids.length > 0 ? loaded.userDataOf(ids[0]) : undefined;
    const sources = file.list(entry.nodes).map((node) => this.#objectOf(node, userData, transformSync));
    if (sources.includes(undefined)) return;
    const source = (sources.length === 1 ? sources[0] : sources) as InstanceSource;
    const template = new InstanceTemplate(transformSync, source, {});
    const { first } = template;
    const { rows, rowCount, geometryIds, colors } = file.check(() => {
      // Rows without a body are the user's own, so the mesh must have room for those already.
      const room = ids.length + (isBatched(first) ? first.maxInstanceCount + file.length : first.instanceMatrix.count);
      const rowCount = checkInteger(call, 'rowCount', entry.rowCount, range(0, room));
      const rows = new Int32Array(file.arrays.read('rows', entry.rows, 'u32', ids.length));
      for (const [i, row] of rows.entries())
        checkInteger(call, 'a row', row, range(i > 0 ? rows[i - 1] + 1 : 0, rowCount - 1));
      if (new Set(ids).size < ids.length) throw invalid(call, 'the bodies of instances', 'all different', ids);
      const withShape = (each: Entry): Entry =>
        typeof each.shape === 'number' ? { ...each, shape: loaded.shapeAt(each.shape) } : each;
      const options = withShape(file.entries([entry.options])[0]);
      const colliders = options.colliders && file.entries(options.colliders).map(withShape);
      template.setOptions(checkObjectOptions(loaded.core, call, colliders ? { ...options, colliders } : options));
      return {
        ...{ rows, rowCount, geometryIds: file.arrays.optional('geometryIds', entry.geometryIds, 'u32', ids.length) },
        colors: file
          .list(entry.colors)
          .map((each) => file.arrays.optional('colors', each ?? undefined, 'f32', 3 * rowCount)),
      };
    });
    if (isBatched(first) !== (geometryIds !== undefined)) throw mismatch(`${nameOf(first)} was another kind of mesh`);
    const bodyIndices = Int32Array.from(ids, (id) => this.#unboundBody(loaded, transformSync, id));
    if (geometryIds) setInstances(first as BatchedMesh, rows, geometryIds);

    const target = createTarget(transformSync, template, rows, rowCount);
    target.isStale = true;
    target.bindAll(bodyIndices, rows, false);
    const color = new Color();
    for (const [i, meshRows] of target.meshes.entries()) {
      const saved = isInstanced(meshRows.mesh as InstancedMesh) ? colors[i] : undefined;
      for (let row = 0; saved && row < rowCount; row++) meshRows.setColor(row, color.fromArray(saved, 3 * row));
    }
  }

  #attachScenery(loaded: Loaded, transformSync: TransformSync): void {
    const groups = [false, true].map(() => ({ placements: [] as SceneryPlacement[], bodyIndices: new Set<number>() }));
    for (const entry of loaded.file.entries(this.#saved.scenery)) {
      const [bodyIndex, mesh] = this.#claim(loaded, transformSync, entry);
      if (!mesh || groups.some(({ bodyIndices }) => bodyIndices.has(bodyIndex))) continue;
      const { instanceId, preTransform } = entry;
      const isInstance = isMesh(mesh) && (isBatched(mesh) || isInstanced(mesh));
      const room = !isInstance ? 0 : isBatched(mesh) ? mesh.maxInstanceCount : mesh.count;
      const fits = instanceId === undefined || (Number.isInteger(instanceId) && instanceId >= 0 && instanceId < room);
      if (!isMesh(mesh) || !fits) throw mismatch(`${nameOf(mesh)} is not the mesh that it was`);
      const { placements, bodyIndices } = groups[Number(entry.isKinematic === true)];
      placements.push({ mesh, instanceId, preTransform: preTransform && matrixOf(this.#file, preTransform) });
      bodyIndices.add(bodyIndex);
    }
    for (const [i, Target] of [StaticSceneryTarget, KinematicSceneryTarget].entries()) {
      const { placements, bodyIndices } = groups[i];
      if (placements.length > 0) new Target(transformSync, placements, [...bodyIndices]);
    }
  }

  /** If the scene lacks the model, `createObject` is asked for the whole of it, and not for each bone. */
  #bindRagdoll(loaded: Loaded, transformSync: TransformSync, entry: Entry): RagdollLoader | undefined {
    const { file } = loaded;
    const saved = file.entries(entry.bones);
    const userData = loaded.userDataOf(saved.find(({ body }) => body !== undefined)?.body);
    if (!this.#ancestryOf(saved[0].node).every((node) => this.#objectOf(node, userData))) return undefined;
    const bones = saved.map(({ node }) => this.#find(node));
    const root = bones[0] as Object3D;
    const lost = bones.findIndex((bone) => !bone || !selfAndAncestors(bone).includes(root));
    if (lost >= 0) throw mismatch(`it lacks the bone ${this.#pathOf(saved[lost].node)}`);
    const meshes = file.list(entry.meshes).flatMap((node) => this.#find(node) ?? []);
    const unboundBody = (id: unknown): number => this.#unboundBody(loaded, transformSync, id);
    return file.check(() => new RagdollLoader(transformSync, file, entry, bones as Object3D[], meshes, unboundBody));
  }

  #attachWheels(loaded: Loaded, transformSync: TransformSync, target: WheelTarget, entry: Entry): void {
    const { file, core } = loaded;
    const bodyIndex = loaded.indexOf(entry.body);
    const { spec, body } = core.bodies.stateAt(bodyIndex);
    const wheelCount = Reflect.get(spec, 'vehicle')?.wheels.length ?? 0;
    const drawn = file.entries(entry.wheels).flatMap(({ node, index, rest }) => {
      file.check(() => checkInteger(call, "a wheel's index", index, range(0, wheelCount - 1)));
      const object = this.#objectOf(node, body.userData, transformSync);
      return object ? { object, index, rest: matrixOf(this.#file, rest), holdsMatrix: false, space: undefined } : [];
    });
    if (drawn.length > 0) target.add(bodyIndex, Reflect.get(body, 'object'), drawn);
  }

  /** A kinematic body's object is first put where the body is. Otherwise the body would race to where that starts. */
  #draw(loaded: Loaded, transformSync: TransformSync): void {
    const { file, core } = loaded;
    const { kinematicTargets } = transformSync;
    const withTargets = (ids: unknown[]) =>
      ids.map((id) => loaded.indexOf(id)).filter((bodyIndex) => isWritten(transformSync.targetOf(bodyIndex)));
    const targetOf = (bodyIndex: number) => transformSync.targetOf(bodyIndex) as WrittenTarget;
    const follow = (entries: Entry[], followsObject: boolean): void => {
      for (const bodyIndex of withTargets(entries.map(({ body }) => body))) {
        kinematicTargets.remove(bodyIndex);
        if (core.bodies.at(bodyIndex).type === 'kinematic')
          kinematicTargets.add(bodyIndex, targetOf(bodyIndex), followsObject);
      }
    };
    for (const bodyIndex of withTargets(file.list(this.#saved.hidden))) {
      transformSync.setHidden(call, bodyIndex, true);
      targetOf(bodyIndex).hide(core.wasm.bindingRow(bodyIndex));
    }
    const kinematic = file.entries(this.#saved.kinematic);
    follow(kinematic, false);
    transformSync.sync(call, false);
    follow(
      kinematic.filter(({ followsObject }) => followsObject === true),
      true,
    );
  }
}
