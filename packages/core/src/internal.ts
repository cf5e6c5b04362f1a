/**
 * The API that the engine's other packages build on. It is unstable: any release may change it.
 *
 * **Subclassing World.** Write `new Subclass(await createCore(options), options)`, where `Subclass` extends
 * `World<ItsBody, ItsHit>` and sets `core.createBody` and `core.createHit` in its constructor. Any package may add to
 * `core.observers`. `coreOf(world)` returns the core.
 * Begin each public call with `core.enter(call)`. Set `core.matricesWritten` for the stats.
 *
 * **Bodies.** `parseBody()` checks options once and returns an immutable `BodySpec`, which may be copied with changes,
 * as in `{ ...spec, velocity }`. `core.bodies.add(call, spec)` and `addPlaced(call, spec, placements)` return indices
 * and create no objects. `core.bodies.at(bodyIndex)` creates a body's object on first use, through `core.createBody`,
 * whereas `peek(bodyIndex)` never does. `core.bodies.remove(bodyIndex)` removes a body with or without an object.
 * `stateOf()` returns the state of a body's object, which holds its bodyIndex. `readBodies()` and `writeBodies()` take
 * a list of indices, and get or set the poses, velocities or loads of all those bodies.
 *
 * **Shapes.** `meshShape()`, `gridShape()` and `partsShape()` make shapes of sources that have been checked. A shape's
 * definition keeps its source, from which each world compiles it and a save describes it.
 *
 * **Rollback.** State in C++ is listed by `Subsystem::registerState()`, as a fixed set of arrays and values. State in
 * JavaScript belongs to a `SnapshotParticipant`. Call `core.snapshots.include(participant)` when it is created, and
 * `exclude(participant)` when it is removed. A restore calls no observer, so bodies come and go without `bodyRemoved`.
 *
 * **The engine itself.** `core.wasm` has every export of native/abi, with types. `core.memory` has the views on
 * the wasm memory, and lends temporary blocks. Lengths are passed in the user's units, of which `core.unitsPerMetre`
 * make a metre. `core.stepper` has `alpha` and `timestep`.
 *
 * **Working in a worker world.** There `core.wasm` sends each call where the export's mark says (see
 * native/abi/export.h), and a `Subsystem` carries back what steps change. A package needs no code of its own for this
 * if it keeps to four rules:
 *
 * - It reads `core.wasm` and `core.memory` afresh each time, and changes the engine only through exports.
 * - It passes indices, and keeps no address that an export returns for a later call.
 * - It calls no export that is marked `reads::contacts`, whose answer comes later.
 * - It is stepped in C++, where a step makes and frees no index that JavaScript knows.
 *
 * Observers still run on the main thread, once for each step's worth of time. So do plugins and behaviours that are
 * added through `World.prototype.use` and `Body.prototype.addBehavior`, which a worker world's own methods refuse.
 *
 * @module
 */

export { addOwnBehavior, Body, stateOf } from './bodies/body.ts';
export { type BodySpec, bodyKeys, parseBody } from './bodies/body-spec.ts';
export type { BodyState } from './bodies/body-state.ts';
export { readBodies, writeBodies } from './bodies/body-values.ts';
export { type ColliderState, colliderStateOf } from './bodies/collider.ts';
export { type ColliderSpec, checkColliderOnBody, colliderKeys } from './bodies/collider-spec.ts';
export { type BodyLookup, contactAt } from './bodies/contacts.ts';
export { checkLayers, defaultGroups, noLayers } from './bodies/layers.ts';
export type { PlacementRange, Placements } from './bodies/placements.ts';
export { addCharacter } from './character/character.ts';
export { characterKeys } from './character/options.ts';
export * from './generated/abi.ts';
export { getDriveTargets, setDriveTargets } from './joints/drive-targets.ts';
export * from './meshes/heightfield.ts';
export * from './meshes/parts.ts';
export * from './meshes/triangle-mesh.ts';
export { checkTarget, copyHit, hitAt, oncePerCollider, penetrationsOf } from './queries/hits.ts';
export { rayHitsOf } from './queries/ray-batch.ts';
export { checksumOf } from './runtime/checksum.ts';
export { fromBase64, moduleFrom } from './runtime/load.ts';
export { Memory } from './runtime/memory.ts';
export { link, linkReplication } from './runtime/secondary.ts';
export { OwnerList, type Owners } from './runtime/values.ts';
export { type EngineCopy, type ExtensionWriter, saveKeys, saveWorld } from './saving/capture.ts';
export type { Entry, Loaded, SavedFile } from './saving/index.ts';
export { isJson } from './saving/is-json.ts';
export * from './saving/particle-system.ts';
export { earthGravity } from './settings/options.ts';
export { checkPoints, compileMesh, measurePoints } from './shapes/points.ts';
export { defineShape, definitionOf, isShape, type ShapeDefinition } from './shapes/shape.ts';
export type { GridSource, MeshSource } from './shapes/sources.ts';
export { checkSurfaceIndices, withSurfaceIndices } from './shapes/surface-indices.ts';
export { copyOf, type SnapshotParticipant } from './snapshots/participant.ts';
export * from './validation/checks.ts';
export { invalid, isList, outOfMemory, show } from './validation/errors.ts';
export { limits, type Range, range } from './validation/limits.ts';
export { returnQuat, returnVec3 } from './validation/vectors.ts';
export { addVehicle, checkChassis } from './vehicle/vehicle.ts';
export { checkList, vehicleKeys, wheelKeys } from './vehicle/vehicle-spec.ts';
export type { Core } from './world/core.ts';
export { createCore } from './world/create-core.ts';
export { loadCore, loadKeys } from './world/load-world.ts';
export type { WorldObserver } from './world/observer.ts';
export { coreOf, type SynchronousMember, World } from './world/world.ts';
