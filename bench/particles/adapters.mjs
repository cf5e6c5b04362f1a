// Each engine's cloth, and our fluid, behind the interface of the JavaScript versions. A peer is given the same
// particles and the same links, as stiff as it can make them, and takes its default number of iterations.

import { timestep } from '../scenes/parts.mjs';
import { distanceIn } from './scenes.mjs';

async function ours({ positions, indices, pinned, mass, bendStiffness, damping }, substeps) {
  const [{ createWorld }, { addCloth }] = await Promise.all([import('@engine/core'), import('@engine/particles')]);
  const world = await createWorld({ timestep, sleep: false });
  const cloth = addCloth(world, { positions, indices }, { pinned, mass, bendStiffness, damping, substeps });
  return { positions: () => cloth.positions, step: () => world.fixedStep() };
}

/** It has no tethers. Without a surface it looks for no contacts, of which there are none. */
async function rapier({ positions, edges, folds, pinned, mass, damping }) {
  const { default: RAPIER } = await import('@dimforge/rapier3d-simd-compat');
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = timestep;
  const soft = folds.map(() => ({ naturalFrequency: 8, dampingRatio: 0 }));
  const description = new RAPIER.SoftBodyDesc(positions)
    .setEdges(edges.flat())
    .setBendEdges(folds.flat())
    .setSoftness(1e4, 1)
    .setEdgeSoftness(
      folds.map((_, i) => edges.length + i),
      soft,
    )
    .setMass(mass)
    .setPinnedParticles(pinned)
    .setLinearDamping(damping)
    .setCanSleep(false)
    .setNoSurfaceCollider();
  const body = world.createSoftBody(description);
  return { positions: () => body.particlePositions(), step: () => world.step() };
}

function joltWorldOfOneLayer(Jolt) {
  const [pairs, trees] = [new Jolt.ObjectLayerPairFilterTable(1), new Jolt.BroadPhaseLayerInterfaceTable(1, 1)];
  trees.MapObjectToBroadPhaseLayer(0, new Jolt.BroadPhaseLayer(0));
  return new Jolt.JoltInterface(
    Object.assign(new Jolt.JoltSettings(), {
      mMaxWorkerThreads: 0,
      mObjectLayerPairFilter: pairs,
      mBroadPhaseLayerInterface: trees,
      mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 1, pairs, 1),
    }),
  );
}

/** With its own long-range attachments. */
async function jolt({ positions, indices, edges, folds, pinned, mass, bendStiffness, damping }) {
  const Jolt = await (await import('jolt-physics/wasm-multithread')).default();
  const count = positions.length / 3;
  const shared = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  for (let i = 0; i < count; i++) {
    vertex.mPosition = new Jolt.Float3(...positions.subarray(3 * i, 3 * i + 3));
    vertex.mInvMass = pinned.includes(i) ? 0 : count / mass;
    shared.mVertices.push_back(vertex);
    const [pin] = pinned.toSorted((a, b) => distanceIn(positions, i, a) - distanceIn(positions, i, b));
    if (pin !== i)
      shared.mLRAConstraints.push_back(new Jolt.SoftBodySharedSettingsLRA(pin, i, distanceIn(positions, i, pin)));
  }
  for (let i = 0; i < indices.length; i += 3)
    shared.AddFace(new Jolt.SoftBodySharedSettingsFace(...indices.subarray(i, i + 3), 0));
  for (const [a, b] of folds)
    shared.mEdgeConstraints.push_back(new Jolt.SoftBodySharedSettingsEdge(a, b, 1 / bendStiffness));
  for (const [a, b] of edges) shared.mEdgeConstraints.push_back(new Jolt.SoftBodySharedSettingsEdge(a, b, 0));
  shared.CalculateEdgeLengths();
  shared.Optimize();

  const world = joltWorldOfOneLayer(Jolt);
  const settings = new Jolt.SoftBodyCreationSettings(shared, new Jolt.RVec3(0, 0, 0), new Jolt.Quat(0, 0, 0, 1), 0);
  Object.assign(settings, { mLinearDamping: damping, mAllowSleeping: false, mUpdatePosition: false });
  const bodies = world.GetPhysicsSystem().GetBodyInterfaceNoLock();
  const body = bodies.CreateSoftBody(settings);
  bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
  const motion = Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
  const placeOf = ({ mPosition }) => [mPosition.GetX(), mPosition.GetY(), mPosition.GetZ()];
  return {
    positions: () => Array.from({ length: count }, (_, i) => placeOf(motion.GetVertex(i))).flat(),
    step: () => world.Step(timestep, 1),
  };
}

export const cloths = { ours, rapier, jolt };

export async function createFluid({ sides, spacing, size, velocity, substeps }) {
  const [{ box, createWorld }, { addFluid }] = await Promise.all([import('@engine/core'), import('@engine/particles')]);
  const world = await createWorld({ timestep, sleep: false });
  const [width, height, depth] = [size[0], 4 * size[1], size[2]];
  const plane = sides[2] === 1 ? 'xy' : undefined;
  const addWall = (shape, position) => world.addBody({ type: 'static', shape, position });
  addWall(box(width, 1, depth), [width / 2, -0.5, depth / 2]);
  for (const x of [-0.5, width + 0.5]) addWall(box(1, height, depth), [x, height / 2, depth / 2]);
  for (const z of plane ? [] : [-0.5, depth + 0.5]) addWall(box(width, height, 1), [width / 2, height / 2, z]);
  const fluid = addFluid(world, { spacing, substeps, plane });
  fluid.fill({ min: [0, 0, 0], max: size, velocity });
  return { heights: () => fluid.positions.filter((_, i) => i % 3 === 1), step: () => world.fixedStep() };
}
