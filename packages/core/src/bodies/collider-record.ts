// Writes collider specs to the argument buffer, as the ColliderRecords that the engine reads.
import { ArgumentRecord, ColliderRecord, CombineRule, noId } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { Geometries } from '../shapes/geometries.ts';
import { definitionOf, partsOf, type Shape, type ShapeDefinition } from '../shapes/shape.ts';
import type { Triple } from '../validation/checks.ts';
import { outOfMemory } from '../validation/errors.ts';
import { putQuat, putVec3 } from '../validation/vectors.ts';
import { extrasOf } from './collider-extras.ts';
import type { Combine } from './collider-options.ts';
import { type ColliderSpec, combineRules, rollingResistanceOf } from './collider-spec.ts';
import type { Layers } from './layers.ts';

/** The parts of a world that writing a collider needs. */
interface ColliderContext extends EngineInstance {
  readonly layers: Layers;
  readonly geometries: Geometries;
}

const ruleOf = (combine: Combine | undefined): number => (combine ? combineRules[combine] : CombineRule.byDefault);

/** Writes the shape fields of the argument buffer's ColliderRecord. */
export function writeShape(core: EngineInstance, shape: ShapeDefinition, geometryIndex: number, scale: Triple): void {
  const { type, size, halfHeight = 0 } = shape;
  const out = core.memory.argumentBuffer;
  const at = ArgumentRecord.collider;
  out[at + ColliderRecord.type] = type;
  putVec3(out, at + ColliderRecord.size, size);
  out[at + ColliderRecord.halfHeight] = halfHeight;
  out[at + ColliderRecord.geometry] = geometryIndex;
  putVec3(out, at + ColliderRecord.scale, scale);
  out[at + ColliderRecord.extras] = noId;
}

/** Returns how many colliders the engine needs for these specs: one for each part of each shape. */
export function countParts(specs: readonly ColliderSpec[]): number {
  return specs.reduce((count, { shape }) => count + (definitionOf(shape).parts?.length ?? 1), 0);
}

/**
 * Returns the geometryIndex of each part of a collider's shape. Call it inside `Core.change()`, since it may compile.
 */
export function compileParts(core: ColliderContext, call: string, { shape }: ColliderSpec): number[] {
  return partsOf(shape).map((part) => core.geometries.indexOf(call, part));
}

/**
 * Gives the engine the colliders for the next bodies, and returns their number, counting each part. Call it inside
 * `Core.change()`.
 */
export function stageColliders(core: ColliderContext, call: string, specs: readonly ColliderSpec[]): number {
  let count = 0;
  for (let i = 0; i < specs.length; i++) {
    const parts = partsOf(specs[i].shape);
    for (let part = 0; part < parts.length; part++) {
      writeCollider(core, call, specs[i], part, core.geometries.indexOf(call, parts[part]));
      if (!core.wasm.colliderStage(count++)) throw outOfMemory(call);
    }
  }
  return count;
}

/**
 * Writes one part to the argument buffer's ColliderRecord. Call it inside `Core.change()`, since it may register
 * layers and compile the extras.
 */
export function writeCollider(
  core: ColliderContext,
  call: string,
  spec: ColliderSpec,
  part: number,
  geometryIndex: number,
): void {
  const { layers } = core;
  const shape = partsOf(spec.shape)[part];
  layers.register(call, spec.groups);
  layers.register(call, spec.collidesWith);
  const extras = extrasOf(spec);
  const extrasIndex = extras ? core.geometries.indexOf(call, extras) : noId;
  writeShape(core, shape, geometryIndex, spec.scale);

  const out = core.memory.argumentBuffer;
  const at = ArgumentRecord.collider;
  putVec3(out, at + ColliderRecord.offset, spec.offset);
  putQuat(out, at + ColliderRecord.rotation, spec.rotation);
  out[at + ColliderRecord.density] = spec.density * (shape.relativeDensity ?? 1);
  out[at + ColliderRecord.friction] = spec.friction;
  out[at + ColliderRecord.restitution] = spec.restitution;
  out[at + ColliderRecord.rollingResistance] = rollingResistanceOf(spec);
  out[at + ColliderRecord.frictionRule] = ruleOf(spec.frictionCombine);
  out[at + ColliderRecord.restitutionRule] = ruleOf(spec.restitutionCombine);
  out[at + ColliderRecord.sensor] = spec.sensor ? 1 : 0;
  out[at + ColliderRecord.extras] = extrasIndex;
  layers.write(call, spec.groups, out, at + ColliderRecord.groups);
  layers.write(call, spec.collidesWith, out, at + ColliderRecord.collidesWith);
  layers.subtract(call, spec.ignores, out, at + ColliderRecord.collidesWith);
}

/** Compiles a mesh with `compile`, and gives it the mass, centre and inertia of a convex shape in the same space. */
export function compileWithMassOf(core: ColliderContext, call: string, solid: Shape, compile: () => number): number {
  const definition = definitionOf(solid);
  const solidIndex = core.geometries.indexOf(call, definition);
  const meshIndex = compile();
  writeShape(core, definition, solidIndex, [1, 1, 1]);
  core.wasm.geometrySetSolid(meshIndex);
  return meshIndex;
}
