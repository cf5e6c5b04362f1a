// Creates the bodies for the instances that a mesh already has. They are created in bulk, and either all or none are.
import { type BodySpec, type Core, InstanceKind, invalid } from '@engine/core/internal';
import type { BatchedMesh, InstancedMesh } from 'three';
import { specOf } from '../fitting/object-options.ts';
import { instanceIdsOf, isBatched } from '../scene/object-types.ts';
import { hideProxies } from '../scene/scene-graph.ts';
import type { InstanceExtent } from '../sync/instance-extent.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import { BatchedRows } from './batched-rows.ts';
import { InstanceAnalysis } from './instance-analysis.ts';
import { InstanceTarget } from './instance-target.ts';
import { call, type InstanceTemplate } from './instance-template.ts';
import { InstancedRows } from './instanced-rows.ts';

/** A group of instances whose bodies differ only in position, rotation and scale, and so are created in one call. */
interface Group {
  spec: BodySpec;
  isHidden: boolean;
  rows: Int32Array;
}

function rowsOf(core: Core, mesh: InstancedMesh | BatchedMesh): Int32Array {
  if (isBatched(mesh)) return Int32Array.from(instanceIdsOf(call, mesh));
  const { count, instanceMatrix } = mesh;
  if (!Number.isInteger(count) || count < 0 || count > instanceMatrix.count) {
    throw invalid(call, 'mesh.count', `a whole number from 0 to ${instanceMatrix.count}`, count);
  }
  core.bodies.checkRoom(call, count);
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

function groupsOf(
  { core }: TransformSync,
  template: InstanceTemplate,
  rows: Int32Array,
  analysis: InstanceAnalysis,
): Group[] {
  const group = (kind: number, rows: Int32Array): Group => {
    const options = template.optionsOf(call, rows[0]);
    const fitter = template.fitterOf(call, options, template.geometryIdAt(rows[0]), rows[0]);
    const spec = specOf(core, call, options, fitter, kind === InstanceKind.uneven);
    const isHidden = kind === InstanceKind.hidden;
    return { spec: isHidden ? { ...spec, enabled: false } : spec, isHidden, rows };
  };
  const { kinds } = analysis;
  const { hasVariants } = template;
  if (!template.isUniform) return Array.from(kinds, (kind, item) => group(kind, rows.subarray(item, item + 1)));
  if (rows.length > 0 && analysis.isOfOneKind && !hasVariants) return [group(kinds[0], rows)];

  const lists = new Map<number | string, { kind: number; list: number[] }>();
  for (let item = 0; item < rows.length; item++) {
    const [kind, row] = [kinds[item], rows[item]];
    const key = hasVariants ? `${kind} ${template.variantOf(template.geometryIdAt(row), row)}` : kind;
    if (!lists.get(key)?.list.push(row)) lists.set(key, { kind, list: [row] });
  }
  return Array.from(lists.values(), ({ kind, list }) => group(kind, new Int32Array(list)));
}

/** Creates the bodies of all groups, and returns the body indices of each group. On failure it removes them again. */
function createBodies({ core: { bodies } }: TransformSync, groups: Group[], analysis: InstanceAnalysis): Int32Array[] {
  const made: Int32Array[] = [];
  try {
    for (const { spec, rows } of groups) made.push(bodies.addPlaced(call, spec, analysis.placementsOf(rows)));
  } catch (error) {
    for (const bodyIndices of made.reverse()) for (const bodyIndex of bodyIndices.reverse()) bodies.remove(bodyIndex);
    throw error;
  }
  return made;
}

/** Makes a set's sync target, with no bodies yet. `extent` is that of the first mesh's rows, if it is known. */
export function createTarget(
  transformSync: TransformSync,
  template: InstanceTemplate,
  rows: Int32Array,
  rowCount: number,
  extent?: InstanceExtent,
): InstanceTarget {
  const meshes = template.written.map(({ mesh, sharers, offset }) =>
    isBatched(mesh)
      ? new BatchedRows(mesh, rows)
      : new InstancedRows(sharers as InstancedMesh[], offset, rowCount, mesh === template.first ? extent : undefined),
  );
  return new InstanceTarget(transformSync, template, meshes);
}

/** Creates a body for each instance of the template's meshes, and returns the sync target that they are bound to. */
export function addInstances(transformSync: TransformSync, template: InstanceTemplate): InstanceTarget {
  const { core } = transformSync;
  const { first, written } = template;
  const rows = rowsOf(core, first);
  // The options of an empty mesh are checked here, so that an error does not wait for its first spawn.
  if (rows.length === 0 && template.isUniform && !isBatched(first)) {
    const options = template.optionsOf(call, 0);
    specOf(core, call, options, template.fitterOf(call, options, 0), false);
  }
  let analysis = new InstanceAnalysis(call, transformSync, first, rows);
  const groups = groupsOf(transformSync, template, rows, analysis);
  core.enter(call);
  // The user's functions may have changed the matrices, so they are analysed again.
  if (template.callsUser) analysis = new InstanceAnalysis(call, transformSync, first, rows);

  transformSync.reserveBindings(call, rows.length);
  const made = core.change(() => createBodies(transformSync, groups, analysis));
  const extent = analysis.hasShear ? undefined : analysis.extent;
  const syncTarget = createTarget(transformSync, template, rows, rows.length, extent);
  // A body cannot be sheared, and the other meshes may not yet match the first. Either way all rows must be rewritten.
  syncTarget.isStale = analysis.hasShear || written.length > 1;
  for (const [i, { spec, isHidden, rows }] of groups.entries()) {
    syncTarget.bindAll(made[i], rows, isHidden);
    if (spec.type === 'kinematic')
      for (const bodyIndex of made[i]) transformSync.kinematicTargets.addIfKinematic(bodyIndex, syncTarget, spec);
  }
  hideProxies(template.proxies);
  return syncTarget;
}
