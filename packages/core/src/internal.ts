/**
 * What the engine's other packages build on. It is unstable: any release may change it.
 *
 * **A world of one's own.** `new Subclass(await createCore(options), options)`, where `Subclass` extends
 * `World<ItsBody, ItsHit>` and sets `core.hooks` in its constructor (see `Hooks`). `coreOf(world)` finds the core again.
 * Begin each public call with `core.enter(call)`. Set `core.matricesWritten` for the stats.
 *
 * **Bodies.** `parseBody()` checks options once and gives an immutable `BodySpec`; `{ ...spec, velocity }` is another.
 * `core.bodies.add(call, spec)` and `addMany(call, spec, count, place)` return indices and make no objects.
 * `core.bodies.at(index)` makes the object on first use, through `hooks.createBody`; `peek(index)` never does.
 * `core.bodies.remove(index)` removes a body with or without an object. `stateOf()` gives a body's `index`.
 *
 * **Shapes.** `defineShape({ kind, type: ShapeType.mesh, size: [1, 1, 1], ...measurePoints(positions), compile })`, where
 * `compile` is `(core, call) => compileMesh(core, call, positions, indices)` and runs when a world first needs it.
 *
 * **The engine itself.** `core.wasm` has every ENGINE_EXPORT of native/abi, typed, and `core.memory` the views and
 * temporary blocks. Lengths cross in the user's units, of which `core.unitsPerMetre` make a metre. `core.stepper` has
 * `alpha` and `timestep`.
 *
 * @module
 */
export type { Place, PlacementRange, Placements } from './bodies.ts';
export { Body, stateOf } from './body.ts';
export { type BodySpec, bodyKeys, parseBody } from './body-spec.ts';
export type { BodyState } from './body-state.ts';
export { addCharacter, characterKeys } from './character.ts';
export * from './checks.ts';
export { type ColliderState, colliderStateOf } from './collider.ts';
export type { Core, Hooks } from './core.ts';
export { invalid, isList, outOfMemory, show } from './errors.ts';
export * from './generated/abi.ts';
export { limits, type Range, range } from './limits.ts';
export { checkPoints, compileMesh, measurePoints } from './points.ts';
export { createCore } from './settings.ts';
export { defineShape, definitionOf, hasVolume, isShape, type ShapeDefinition } from './shape.ts';
export { giveQuat, giveVec3 } from './vectors.ts';
export { coreOf, World } from './world.ts';
