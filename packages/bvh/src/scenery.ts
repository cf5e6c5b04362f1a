// Each mesh of a level, and each of its instances, is a static body. Its scale stays with the body, so geometry that is
// repeated is stored once, however it is placed or mirrored.
import type { ColliderOptions, Shape } from '@engine/core';
import {
  type BodySpec,
  checkFunction,
  checkOptions,
  definitionOf,
  isScale,
  noId,
  parseBody,
} from '@engine/core/internal';
import type { SceneBody, SceneWorld } from '@engine/three';
import {
  badMatrix,
  checkObject3D,
  type Drawing,
  drawingOf,
  hasArea,
  isMesh,
  isSheared,
  kindOf,
  nameOf,
  type Piece,
  Pose,
  piecesOf,
  type Table,
  type Triangles,
  transformed,
  worldMatrixOf,
} from '@engine/three/internal';
import { Matrix4, type Mesh, type Object3D } from 'three';
import { meshShape } from './triangle-mesh.ts';

const surfaceKeys = [
  'friction',
  'restitution',
  'rollingResistance',
  'frictionCombine',
  'restitutionCombine',
  'sensor',
  'groups',
  'collidesWith',
] as const;

/** What a level is made of, its layers, and which of its meshes collide. The defaults are a collider's. */
export interface SceneryOptions extends Pick<ColliderOptions, (typeof surfaceKeys)[number]> {
  /** Return false to leave a mesh out. By default every mesh collides, whether it is visible or not. */
  filter?: (mesh: Mesh) => boolean;
  /** Given to each body. */
  userData?: unknown;
}

/** The bodies of a level. */
export interface Scenery {
  /** A static body for each mesh or instance that has a triangle with some area. */
  readonly bodies: readonly SceneBody[];
  /** Of those meshes, counting each instance and each triangle, even one of no area. */
  readonly triangleCount: number;
  /** Removes the bodies, and wakes what rested on them. A second call does nothing. */
  remove(): void;
}

const call = 'addScenery';
const optionKeys: ReadonlySet<string> = new Set([...surfaceKeys, 'filter', 'userData']);

/** A piece that is ready to become a body. */
interface Fixture {
  mesh: Mesh;
  instanceId: number | undefined;
  pose: Pose;
  shape: Shape;
  firstFace: number;
  triangleCount: number;
}

/** Meshes that move with a body of their own are no part of the level. */
function meshesOf(drawing: Drawing, root: Object3D, filter: SceneryOptions['filter']): Mesh[] {
  const meshes: Mesh[] = [];
  for (const stack = [root]; stack.length > 0; ) {
    const node = stack.pop() as Object3D;
    const owner = drawing.owners.get(node);
    if (owner && !(owner instanceof SceneryTable) && node !== root) continue;
    if (isMesh(node) && (!filter || filter(node))) {
      drawing.checkUnowned(call, node);
      meshes.push(node);
    }
    for (const child of node.children.toReversed()) stack.push(child);
  }
  return meshes;
}

/** Reads each geometry once. */
class Shapes {
  readonly #known = new Map<string, { triangles: Triangles; shape: Shape | undefined }>();

  of(piece: Piece): { triangles: Triangles; shape: Shape | undefined } {
    let known = this.#known.get(piece.key);
    if (!known) {
      const triangles = piece.read(call);
      known = { triangles, shape: hasArea(triangles) ? meshShape(triangles) : undefined };
      this.#known.set(piece.key, known);
    }
    return known;
  }
}

/** Undefined for a piece that draws nothing, or nothing as large as `leastSize`. */
function fixtureOf(piece: Piece, matrix: Matrix4, shapes: Shapes, leastSize: number): Fixture | undefined {
  const { mesh, instanceId } = piece;
  const kind = kindOf(matrix);
  if (kind === 'not finite') throw badMatrix(call, nameOf(mesh, instanceId), kind);
  let { triangles, shape } = shapes.of(piece);
  if (!shape || kind === 'hidden') return undefined;

  const pose = new Pose();
  if (kind === 'flat' || isSheared(matrix) || !isScale(pose.setFromMatrix(matrix).scale.toArray(), 0)) {
    // A body cannot be sheared or squashed flat, so this piece gets triangles of its own.
    pose.setFromTranslation(matrix);
    triangles = transformed(triangles, matrix.clone().setPosition(0, 0, 0));
    if (!hasArea(triangles)) return undefined;
    shape = meshShape(triangles);
  }
  const sides = (definitionOf(shape).extent ?? []).map((side, axis) => Math.abs(side * pose.scale.getComponent(axis)));
  if (Math.max(...sides) < leastSize) return undefined;
  return { mesh, instanceId, pose, shape, firstFace: triangles.firstFace, triangleCount: triangles.indices.length / 3 };
}

/** Leads the bodies back to their meshes, which are never written. A body's row is the number of its fixture. */
class SceneryTable implements Table {
  readonly #drawing: Drawing;
  readonly #fixtures: Fixture[];
  readonly #number: number;
  /** For each mesh, the index of the body of each instance that still has one. */
  readonly #indices = new Map<Object3D, Map<number | undefined, number>>();

  constructor(drawing: Drawing, fixtures: Fixture[], indices: number[]) {
    this.#drawing = drawing;
    this.#fixtures = fixtures;
    this.#number = drawing.open(this);
    for (const [row, { mesh, instanceId }] of fixtures.entries()) {
      this.#indices.set(mesh, (this.#indices.get(mesh) ?? new Map()).set(instanceId, indices[row]));
      drawing.owners.set(mesh, this);
      drawing.core.wasm.seatSet(indices[row], this.#number, row, true);
    }
  }

  objectAt(row: number): Object3D {
    return this.#fixtures[row].mesh;
  }

  instanceIdAt(row: number): number | undefined {
    return this.#fixtures[row].instanceId;
  }

  indexOf(object: Object3D, instanceId: number | undefined): number {
    const indices = this.#indices.get(object);
    return indices?.get(undefined) ?? indices?.get(instanceId) ?? noId;
  }

  vacate(row: number): void {
    const { mesh, instanceId } = this.#fixtures[row];
    const indices = this.#indices.get(mesh);
    indices?.delete(instanceId);
    if (indices?.size !== 0) return;
    this.#indices.delete(mesh);
    this.#drawing.owners.delete(mesh);
    if (this.#indices.size === 0) this.#drawing.close(this.#number);
  }

  release(): void {
    this.#indices.clear();
  }
}

/** All of them or none. */
function createBodies({ core }: Drawing, fixtures: Fixture[], specOf: (shape: Shape) => BodySpec): number[] {
  const indices: number[] = [];
  try {
    for (const { shape, pose } of fixtures) {
      indices.push(core.bodies.addMany(call, specOf(shape), 1, (_item, out, at) => pose.place(out, at))[0]);
    }
  } catch (error) {
    const { mesh, instanceId } = fixtures[indices.length];
    (error as Error).message += ` This is ${nameOf(mesh, instanceId)}.`;
    for (const index of indices.reverse()) core.bodies.remove(index);
    throw error;
  }
  return indices;
}

/**
 * Makes every mesh under `root` collide, as it is placed and posed now. Lines, points, empty meshes and objects that
 * already have a body from `add()` or `addInstances()` are passed over. A hit names the Mesh in `object`, and in `face`
 * the triangle, as three.js's Raycaster numbers it.
 */
export function addScenery(world: SceneWorld, root: Object3D, options: SceneryOptions = {}): Scenery {
  const drawing = drawingOf(call, world);
  const { core } = drawing;
  checkObject3D(call, 'root', root);
  checkOptions(call, 'options', options, optionKeys);
  const { filter, ...surface } = options;
  if (filter !== undefined) checkFunction(call, 'filter', filter);
  const specOf = (shape?: Shape): BodySpec => parseBody(core, call, { ...surface, type: 'static', shape });
  specOf();

  const shapes = new Shapes();
  const fixtures = meshesOf(drawing, root, filter).flatMap((mesh) => {
    const matrix = worldMatrixOf(mesh, new Matrix4());
    const place = (piece: Piece) =>
      fixtureOf(piece, matrix.clone().multiply(piece.matrix), shapes, core.limits.size.min);
    return piecesOf(call, mesh).flatMap((piece) => place(piece) ?? []);
  });

  core.enter(call);
  drawing.reserveSeats(call, fixtures.length);
  const indices = createBodies(drawing, fixtures, specOf);
  if (fixtures.length > 0) new SceneryTable(drawing, fixtures, indices);
  const bodies = Object.freeze(indices.map((index) => core.bodies.at(index) as SceneBody));
  return {
    bodies,
    triangleCount: fixtures.reduce((sum, fixture) => sum + fixture.triangleCount, 0),
    remove() {
      for (const body of bodies) body.remove();
    },
  };
}
