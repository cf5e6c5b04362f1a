// Makes the bodies for the instances that a mesh already has: in bulk, and all of them or none.
import { type BodySpec, checkOptions, invalid, type Place } from '@engine/core/internal';
import { type BatchedMesh, type InstancedMesh, Matrix4 } from 'three';
import { BatchedRows } from './batched-rows.ts';
import type { Drawing } from './drawing.ts';
import { Fitting } from './fit.ts';
import { InstanceTable } from './instance-table.ts';
import { InstancedRows } from './instanced-rows.ts';
import { type ObjectOptions, objectKeys, specOf } from './options.ts';
import { batchedPiece, instanceIdsOf, isBatched, isInstanced, nameOf, wholePiece } from './pieces.ts';
import { badMatrix, isEven, isSheared, kindOf, Pose, worldMatrixOf } from './transform.ts';

/** One mesh, or several InstancedMeshes that are the parts of one prop. */
export type InstanceSource = InstancedMesh | BatchedMesh | readonly InstancedMesh[];

/** The same for every instance, or a function that gives them for each. */
export type InstanceOptions = ObjectOptions | ((instanceId: number) => ObjectOptions);

type Meshes = [BatchedMesh] | InstancedMesh[];

const call = 'World.addInstances';

export function checkMeshes(drawing: Drawing, source: InstanceSource): Meshes {
  const meshes = [source].flat();
  const isBatch = meshes.length === 1 && meshes[0] && isBatched(meshes[0]);
  if (!isBatch && !(meshes.length > 0 && meshes.every((mesh) => mesh && isInstanced(mesh)))) {
    const [first] = meshes;
    const got = first?.isObject3D && meshes.length === 1 ? nameOf(first) : source;
    throw invalid(call, 'mesh', 'an InstancedMesh, a list of them or a BatchedMesh', got);
  }
  for (const mesh of meshes) {
    drawing.checkUnowned(call, mesh);
    const kind = kindOf(worldMatrixOf(mesh, new Matrix4()));
    if (kind !== 'regular') throw badMatrix(call, nameOf(mesh), kind);
  }
  return [...new Set(meshes)] as Meshes;
}

/** How a set's bodies are made, at the start and later. */
export class Recipe {
  readonly meshes: Meshes;
  readonly isUniform: boolean;
  readonly #options: InstanceOptions;
  readonly #fittings = new Map<number, Fitting>();

  constructor(meshes: Meshes, options: InstanceOptions) {
    this.meshes = meshes;
    this.isUniform = typeof options !== 'function';
    if (this.isUniform) checkOptions(call, 'options', options, objectKeys);
    this.#options = this.isUniform ? { ...options } : options;
  }

  optionsOf(caller: string, instanceId: number): ObjectOptions {
    if (typeof this.#options !== 'function') return this.#options;
    const options = this.#options(instanceId);
    checkOptions(caller, `the options of instance ${instanceId}`, options, objectKeys);
    return options;
  }

  /** `geometryId` is 0 but in a BatchedMesh. */
  fittingOf(geometryId: number): Fitting {
    let fitting = this.#fittings.get(geometryId);
    if (!fitting) {
      const { meshes } = this;
      const pieces = () => meshes.map((mesh) => (isBatched(mesh) ? batchedPiece(mesh, geometryId) : wholePiece(mesh)));
      fitting = new Fitting(call, nameOf(meshes[0]), pieces);
      this.#fittings.set(geometryId, fitting);
    }
    return fitting;
  }
}

/** Instances whose bodies differ only in their placement. */
interface Group {
  spec: BodySpec;
  isHidden: boolean;
  rows: number[];
}

/** Reads the instances of a mesh as poses in the world. */
class PoseReader {
  readonly pose = new Pose();
  readonly matrix = new Matrix4();
  readonly #mesh: InstancedMesh | BatchedMesh;
  readonly #world: Matrix4;

  constructor(mesh: InstancedMesh | BatchedMesh) {
    this.#mesh = mesh;
    this.#world = worldMatrixOf(mesh, new Matrix4());
  }

  /** Returns whether the instance is hidden. */
  read(row: number): boolean {
    const { matrix } = this;
    this.#mesh.getMatrixAt(row, matrix);
    // A matrix of zeros hides an instance too, and would lose the mesh's own position.
    matrix.elements[15] = 1;
    const kind = kindOf(matrix.premultiply(this.#world));
    if (kind === 'regular') this.pose.setFromMatrix(matrix);
    else if (kind === 'hidden') this.pose.setFromTranslation(matrix);
    else throw badMatrix(call, nameOf(this.#mesh, row), kind);
    return kind === 'hidden';
  }
}

function rowsOf(mesh: InstancedMesh | BatchedMesh): number[] {
  if (isBatched(mesh)) return instanceIdsOf(call, mesh);
  const { count, instanceMatrix } = mesh;
  if (!Number.isInteger(count) || count < 0 || count > instanceMatrix.count) {
    throw invalid(call, 'mesh.count', `a whole number from 0 to ${instanceMatrix.count}`, count);
  }
  return Array.from({ length: count }, (_, row) => row);
}

/** Returns each group's indices. */
function createBodies(drawing: Drawing, groups: Group[], reader: PoseReader): Int32Array[] {
  const { bodies } = drawing.core;
  const made: Int32Array[] = [];
  try {
    for (const { spec, rows } of groups) {
      const place: Place = (item, out, at) => {
        reader.read(rows[item]);
        reader.pose.place(out, at);
      };
      made.push(bodies.addMany(call, spec, rows.length, place, rows));
    }
  } catch (error) {
    for (const indices of made.reverse()) for (const index of indices.reverse()) bodies.remove(index);
    throw error;
  }
  return made;
}

export function addInstances(drawing: Drawing, recipe: Recipe): InstanceTable {
  const { core } = drawing;
  const { meshes } = recipe;
  const [first] = meshes;
  const rows = rowsOf(first);
  const reader = new PoseReader(first);
  // An empty mesh has its options checked now rather than at its first spawn.
  if (rows.length === 0 && recipe.isUniform && !isBatched(first)) {
    specOf(core, call, recipe.optionsOf(call, 0), recipe.fittingOf(0), false);
  }

  const groups = new Map<number, Group>();
  let hasShear = false;
  for (const row of rows) {
    const isHidden = reader.read(row);
    const uneven = !isEven(reader.pose.scale);
    const geometryId = isBatched(first) ? first.getGeometryIdAt(row) : 0;
    const key = recipe.isUniform ? 4 * geometryId + 2 * Number(uneven) + Number(isHidden) : row;
    let group = groups.get(key);
    if (!group) {
      const spec = specOf(core, call, recipe.optionsOf(call, row), recipe.fittingOf(geometryId), uneven);
      group = { spec: isHidden ? { ...spec, enabled: false } : spec, isHidden, rows: [] };
      groups.set(key, group);
    }
    group.rows.push(row);
    hasShear ||= isSheared(reader.matrix);
  }

  core.enter(call);
  drawing.reserveSeats(call, rows.length);
  const made = createBodies(drawing, [...groups.values()], reader);
  const table = new InstanceTable(
    drawing,
    meshes.map((mesh) => (isBatched(mesh) ? new BatchedRows(mesh, rows) : new InstancedRows(mesh, rows.length))),
  );
  // A body cannot be sheared, and the other meshes may not yet show what the first does.
  table.isStale = hasShear || meshes.length > 1;
  for (const [number, group] of [...groups.values()].entries()) seatGroup(drawing, table, group, made[number]);
  return table;
}

function seatGroup(drawing: Drawing, table: InstanceTable, { spec, isHidden, rows }: Group, indices: Int32Array): void {
  for (let item = 0; item < indices.length; item++) {
    if (isHidden) {
      drawing.hidden.add(indices[item]);
      table.hide(rows[item]);
    }
    table.seat(indices[item], rows[item]);
    drawing.followers.addIfKinematic(indices[item], table, spec);
  }
}
