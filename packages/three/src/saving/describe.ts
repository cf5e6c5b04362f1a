// Describes which object each body is bound to, as the extension `three` of a save. See docs/save-format.md.
import type { SaveOptions, Shape } from '@engine/core';
import {
  checkBoolean,
  checkObject,
  checkOptions,
  type ExtensionWriter,
  isJson,
  isList,
  isShape,
  saveKeys,
} from '@engine/core/internal';
import type { InstancedMesh } from 'three';
import { InstanceTarget } from '../instancing/instance-target.ts';
import { ObjectTarget } from '../objects/object-target.ts';
import { StaticSceneryTarget } from '../objects/scenery-targets.ts';
import { isBatched } from '../scene/object-types.ts';
import { hiddenProxies } from '../scene/scene-graph.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import { WheelTarget } from '../vehicle/wheel-target.ts';
import { NodeList } from './node-names.ts';

/** The options of a scene world's `save()`. */
export interface SceneSaveOptions extends SaveOptions {
  /**
   * Whether the save has the triangles of the meshes from `addScenery()`. Without them it is smaller, and `loadWorld()`
   * takes them from its `scene`. True by default.
   */
  scenery?: boolean;
}

const keys: ReadonlySet<string> = new Set([...saveKeys, 'scenery']);

/** The start of the name under which a shape of the scenery is left out. The index of its placement follows. */
export const sceneryPrefix = 'three.scenery.';

/** Returns the options of a set, or of one of its colliders, as JSON. Shapes become indices, and functions are left out. */
function describeOptions(options: object, indexOfShape: (shape: Shape) => number): object {
  const describe = (key: string, value: unknown): unknown => {
    if (isShape(value)) return indexOfShape(value);
    if (key === 'userData') return isJson(value) ? value : undefined;
    if (typeof value !== 'object' || value === null) return typeof value === 'function' ? undefined : value;
    if (isList(value)) return Array.from(value, (each) => describe('', each));
    if ('x' in value) return ['x', 'y', 'z', 'w'].flatMap((part) => Reflect.get(value, part) ?? []);
    return describeOptions(value, indexOfShape);
  };
  return Object.fromEntries(Object.entries(options).map(([key, value]) => [key, describe(key, value)]));
}

function describeSet({ core: { wasm } }: TransformSync, nodes: NodeList, target: InstanceTarget) {
  const { template } = target;
  const { first, object, written } = template;
  const bodyIndices = target.bodyIndices();
  const rows = Uint32Array.from(bodyIndices, (bodyIndex) => wasm.bindingRow(bodyIndex));
  const rowCount = target.meshes[0].rowCount;
  return {
    nodes: (object === first ? written.map(({ mesh }) => mesh) : [object]).map((each) => nodes.indexOf(each)),
    bodies: Float64Array.from(bodyIndices, (bodyIndex) => wasm.bodyGetSerial(bodyIndex)),
    ...{ rows, rowCount },
    geometryIds: isBatched(first) ? rows.map((row) => template.geometryIdAt(row)) : undefined,
    colors: written.map(({ mesh }) => {
      const colors = (mesh as InstancedMesh).instanceColor;
      return colors?.itemSize === 3 ? Float32Array.from(colors.array.subarray(0, 3 * rowCount)) : undefined;
    }),
    options: template.isUniform ? template.optionsOf('World.save', 0) : {},
  };
}

/** Returns the options and the extensions with which the core saves a scene's world. */
export function describeScene(transformSync: TransformSync, options: SceneSaveOptions): [SaveOptions, ExtensionWriter] {
  const call = 'World.save';
  const { core, owners, hidden, kinematicTargets } = transformSync;
  const wasm = core.enter(call);
  checkOptions(call, 'options', options, keys);
  const { scenery: hasScenery = true, shapes } = options;
  checkBoolean(call, 'scenery', hasScenery);
  if (shapes !== undefined) checkObject(call, 'shapes', shapes);

  const nodes = new NodeList();
  const idOf = (bodyIndex: number): number => wasm.bodyGetSerial(bodyIndex);
  const targets = [...new Set(owners.values())];
  const all = <T>(type: abstract new (...args: never[]) => T) => targets.filter((each) => each instanceof type) as T[];
  const objects = all(ObjectTarget).flatMap((target) =>
    Array.from(target.save(), ({ bodyIndex, object, shear, isPositionOnly }) => ({
      ...{ body: idOf(bodyIndex), node: nodes.indexOf(object), shear: shear?.matrix.toArray() },
      isPositionOnly: isPositionOnly || undefined,
    })),
  );
  const wheels = all(WheelTarget).flatMap((target) =>
    target.save().map(({ bodyIndex, wheels }) => ({
      body: idOf(bodyIndex),
      wheels: wheels.map(({ object, index, rest }) => ({ node: nodes.indexOf(object), index, rest: rest.toArray() })),
    })),
  );
  const placed = all(StaticSceneryTarget).flatMap((target) => target.placed());
  const scenery = placed.map(({ bodyIndex, isKinematic, placement: { mesh, instanceId, preTransform } }) => ({
    ...{ body: idOf(bodyIndex), node: nodes.indexOf(mesh), instanceId, isKinematic },
    preTransform: preTransform?.toArray(),
  }));
  const sets = all(InstanceTarget).map((target) => describeSet(transformSync, nodes, target));
  const ragdolls = targets.flatMap((target) => target.describeRagdoll?.((object) => nodes.indexOf(object)) ?? []);
  const proxies: number[] = [];
  for (const root of [...nodes.roots])
    root.traverse((node) => hiddenProxies.has(node) && !node.visible && proxies.push(nodes.indexOf(node)));
  const three = {
    ...{ nodes: nodes.entries, objects, wheels, scenery, ragdolls, proxies, hidden: Array.from(hidden, idOf) },
    kinematic: kinematicTargets.save().map(({ kinematic: { bodyIndex } }) => ({
      body: idOf(bodyIndex),
      followsObject: kinematicTargets.isObjectDriven(bodyIndex),
    })),
  };

  const omitted = new Map<Shape, string>();
  for (const [i, { bodyIndex }] of hasScenery ? [] : placed.entries()) {
    // The user may have changed the colliders since.
    const { spec, body } = core.bodies.stateAt(bodyIndex);
    const shape = spec.colliders[0]?.shape;
    if (shape?.kind === 'triangleMesh' && body.colliders[0]?.shape === shape)
      omitted.set(shape, `${sceneryPrefix}${i}`);
  }
  const named = Object.fromEntries(Array.from(omitted, ([shape, name]) => [name, shape]));
  return [
    { shapes: hasScenery ? shapes : { ...named, ...shapes } },
    (indexOfShape) => {
      const instances = sets.map((set) => ({ ...set, options: describeOptions(set.options, indexOfShape) }));
      return { three: { ...three, instances } };
    },
  ];
}
