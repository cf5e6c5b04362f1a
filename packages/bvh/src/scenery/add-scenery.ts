import type { ColliderOptions } from '@engine/core';
import {
  type BodySpec,
  type Core,
  checkChoice,
  checkFunction,
  checkOptions,
  parseBody,
  type Triple,
} from '@engine/core/internal';
import type { Body as SceneBody, SceneCommands } from '@engine/three';
import {
  badMatrix,
  checkObject3D,
  checkSelection,
  hideProxies,
  KinematicSceneryTarget,
  kindOf,
  meshesUnder,
  nameOf,
  StaticSceneryTarget,
  selectMeshes,
  type TransformSync,
  transformSyncOf,
} from '@engine/three/internal';
import { type Matrix4, type Mesh, type Object3D, Vector3 } from 'three';
import { type Placement, placementsOf, trianglesOf } from './placements.ts';
import { warnOfCentimetres } from './units-warning.ts';

const surfaceKeys = [
  'friction',
  'restitution',
  'rollingResistance',
  'frictionCombine',
  'restitutionCombine',
  'sensor',
  'surfaces',
  'surfaceVelocity',
  'oneWay',
  'groups',
  'collidesWith',
  'ignores',
] as const;

/** The material and the layers of a level's mesh, and whether it moves. The defaults are a collider's. Directions are in the mesh's own frame. */
export interface SceneryMeshOptions extends Pick<ColliderOptions, (typeof surfaceKeys)[number]> {
  /** `'static'` by default. A kinematic body follows its mesh, however that or its parents are moved. */
  type?: 'static' | 'kinematic';
  /** The `userData` of each body. */
  userData?: unknown;
}

/** The options of every mesh, and which meshes collide. */
export interface SceneryOptions extends SceneryMeshOptions {
  /** Return false to leave a mesh out. By default every mesh collides, whether it is visible or not. */
  filter?: (mesh: Mesh) => boolean;
  /** Return options that replace the others for one mesh, or nothing to keep them. */
  perMesh?: (mesh: Mesh) => SceneryMeshOptions | undefined;
  /**
   * Whether a mesh named like `UCX_Wall` or `Wall-colonly` is hidden, and collides in place of `Wall`. True by default.
   */
  proxies?: boolean;
}

/** The bodies of a level. */
export interface Scenery {
  /** A body for each mesh or instance that has a triangle with some area. */
  readonly bodies: readonly SceneBody[];
  /** The number of triangles in those bodies. It counts each instance, and even triangles of no area. */
  readonly triangleCount: number;
  /** Removes the bodies, and wakes what rested on them. A second call does nothing. */
  remove(): void;
}

const call = 'addScenery';
const meshKeys: ReadonlySet<string> = new Set([...surfaceKeys, 'type', 'userData']);
const optionKeys: ReadonlySet<string> = new Set([...meshKeys, 'filter', 'perMesh', 'proxies']);
const targetClasses = { static: StaticSceneryTarget, kinematic: KinematicSceneryTarget };

/** Whether a node moves with a body of its own, and so is no part of a level that it is in. */
function isSeparate({ owners }: TransformSync, node: Object3D): boolean {
  const owner = owners.get(node);
  return owner !== undefined && !(owner instanceof StaticSceneryTarget);
}

/** Runs `work`, and adds the mesh's name to the message of any error that it throws. */
function withMeshInErrors<T>(mesh: Mesh, instanceId: number | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    (error as Error).message += ` This is ${nameOf(mesh, instanceId)}.`;
    throw error;
  }
}

/** Takes a vector from a mesh's frame to that of triangles which `matrix` has been applied to, and keeps its length. */
function turnedBy(matrix: Matrix4, vector: Triple): Triple {
  const turned = new Vector3(...vector);
  const length = turned.length();
  return turned.transformDirection(matrix).multiplyScalar(length).toArray();
}

function specOf(core: Core, { type = 'static', ...options }: SceneryMeshOptions, placement?: Placement): BodySpec {
  checkChoice(call, 'type', type, targetClasses);
  if (type === 'kinematic' && placement?.preTransform && kindOf(placement.preTransform) === 'flat') {
    throw badMatrix(call, 'a kinematic mesh', 'flat');
  }
  const spec = parseBody(core, call, { ...options, type, shape: placement?.shape });
  const matrix = placement?.preTransform;
  if (!matrix) return spec;
  const colliders = spec.colliders.map((collider) => ({
    ...collider,
    toColliderFrame: (vector: Triple) => turnedBy(matrix, vector),
  }));
  return { ...spec, colliders };
}

function optionsOf(mesh: Mesh, common: SceneryMeshOptions, perMesh: SceneryOptions['perMesh']): SceneryMeshOptions {
  const own = perMesh?.(mesh);
  if (!own) return common;
  withMeshInErrors(mesh, undefined, () => checkOptions(call, 'what perMesh returned', own, meshKeys));
  return { ...common, ...Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined)) };
}

/** Creates a body for each placement and returns their indices. If one fails, none is left. */
function createBodies(core: Core, placements: Placement[], options: Map<Mesh, SceneryMeshOptions>): number[] {
  // Every option is checked before any body is made. Instances of one shape share a spec.
  const specs: BodySpec[] = [];
  for (const [i, placement] of placements.entries()) {
    const { mesh, shape } = placement;
    const repeats = placements[i - 1]?.mesh === mesh && placements[i - 1].shape === shape;
    specs.push(
      repeats
        ? specs[i - 1]
        : withMeshInErrors(mesh, undefined, () => specOf(core, options.get(mesh) ?? {}, placement)),
    );
  }

  const indices: number[] = [];
  try {
    core.change(() => {
      for (const [i, { mesh, instanceId, pose }] of placements.entries()) {
        indices.push(withMeshInErrors(mesh, instanceId, () => core.bodies.add(call, specs[i], pose)));
      }
    });
  } catch (error) {
    for (const index of indices.reverse()) core.bodies.remove(index);
    throw error;
  }
  return indices;
}

/**
 * Makes every mesh under `root` collide, as it is placed and posed now. An LOD collides as its finest level. Lines,
 * points, meshes that a shader places and objects that already have a body from `add()` or `addInstances()` are
 * ignored. A hit names the Mesh in `object`, and in `face` the triangle, as three.js's Raycaster numbers it. A level
 * can be added in chunks, a call for each, at any time.
 */
export function addScenery(world: SceneCommands, root: Object3D, options: SceneryOptions = {}): Scenery {
  const transformSync = transformSyncOf(call, world);
  const { core } = transformSync;
  checkObject3D(call, 'root', root);
  checkOptions(call, 'options', options, optionKeys);
  const { filter = () => true, perMesh, proxies, ...common } = options;
  checkSelection(call, options);
  if (perMesh !== undefined) checkFunction(call, 'perMesh', perMesh);
  specOf(core, common);

  const meshes = meshesUnder(root, undefined, (node) => isSeparate(transformSync, node));
  const selected = selectMeshes([root], meshes, { filter, proxies });
  const colliding = selected.colliding.map(({ mesh }) => mesh);
  const optionsByMesh = new Map(colliding.map((mesh) => [mesh, optionsOf(mesh, common, perMesh)]));

  // The user's callbacks have run, and may have changed or disposed of the world.
  core.enter(call);
  for (const mesh of colliding) transformSync.checkUnowned(call, mesh);
  const placements = placementsOf(call, colliding, core.limits.size.min);
  transformSync.reserveBindings(call, placements.length);
  const indices = createBodies(core, placements, optionsByMesh);
  for (const [type, Target] of Object.entries(targetClasses)) {
    const isOfType = (_: unknown, i: number) => (optionsByMesh.get(placements[i].mesh)?.type ?? 'static') === type;
    if (placements.some(isOfType)) new Target(transformSync, placements.filter(isOfType), indices.filter(isOfType));
  }
  hideProxies(selected.proxies);

  const triangleCount = placements.reduce((sum, placement) => sum + trianglesOf(placement).indices.length / 3, 0);
  warnOfCentimetres(core, call, placements, triangleCount);
  const bodies = Object.freeze(indices.map((index) => core.bodies.at(index) as SceneBody));
  return {
    bodies,
    triangleCount,
    remove() {
      for (const body of bodies) body.remove();
    },
  };
}
