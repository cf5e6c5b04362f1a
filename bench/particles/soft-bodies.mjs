// A soft cube that stands on a floor, in each engine. All have 343 particles, and the same mass and material. Each
// returns the heights of its vertices.

import { BoxGeometry } from 'three';
import { times, timestep } from '../scenes/parts.mjs';
import { joltWorldOfOneLayer } from './adapters.mjs';

const [cells, mass, elasticity, poissonRatio] = [6, 1000, 3e5, 0.45];
const side = cells + 1;
const heightsIn = (positions) => positions.filter((_, i) => i % 3 === 1);

async function ours(substeps) {
  const [{ box, createWorld }, { addSoftBody }] = await Promise.all([
    import('@engine/core'),
    import('@engine/particles'),
  ]);
  const world = await createWorld({ timestep, sleep: false });
  world.addBody({ type: 'static', shape: box(20, 1, 20), position: [0, -0.5, 0] });
  const { attributes, index } = new BoxGeometry(1, 1, 1, cells, cells, cells).translate(0, 0.5, 0);
  const source = { positions: attributes.position.array, indices: index.array };
  const body = addSoftBody(world, source, { mass, elasticity, poissonRatio, resolution: cells, substeps });
  return { heights: () => heightsIn(body.positions), step: () => world.fixedStep() };
}

/** Its own box of tetrahedra, with the Neo-Hookean model. */
async function rapier() {
  const { default: RAPIER } = await import('@dimforge/rapier3d-simd-compat');
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = timestep;
  world.createCollider(RAPIER.ColliderDesc.cuboid(10, 0.5, 10).setTranslation(0, -0.5, 0));
  const description = RAPIER.SoftBodyDesc.cuboid({ x: 0, y: 0.51, z: 0 }, { x: 0.5, y: 0.5, z: 0.5 }, side, side, side)
    .setCellModel(RAPIER.SoftBodyCellModel.NeoHookean)
    .setMaterial(Object.assign(new RAPIER.SoftBodyMaterial(), { youngModulus: elasticity, poissonRatio }))
    .setParticleRadius(0.01)
    .setMass(mass)
    .setCanSleep(false);
  const body = world.createSoftBody(description);
  return { heights: () => heightsIn(body.particlePositions()), step: () => world.step() };
}

/** It has no modulus. Six tetrahedra to a cell keep their volumes, and their edges are springs that sag about as far. */
async function jolt() {
  const Jolt = await (await import('jolt-physics/wasm-multithread')).default();
  const shared = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  const strides = [1, side, side * side];
  const edges = new Map();
  // Its constraint is on six times the volume, and Lamé's first parameter is about three times the modulus.
  const volumeCompliance = 6 / (cells ** 3 * 3 * elasticity);
  for (let i = 0; i < side ** 3; i++) {
    const [x, y, z] = strides.map((stride) => Math.floor(i / stride) % side);
    vertex.mPosition = new Jolt.Float3(x / cells - 0.5, y / cells, z / cells - 0.5);
    vertex.mInvMass = side ** 3 / mass;
    shared.mVertices.push_back(vertex);
    for (let order = 0; order < 6 && Math.max(x, y, z) < cells; order++) {
      const corners = [i];
      for (let k = 0; k < 3; k++) corners.push(corners[k] + strides[((order >> 1) + k * (1 + (order % 2))) % 3]);
      if (order % 2 === 1) corners.push(corners.shift());
      shared.mVolumeConstraints.push_back(new Jolt.SoftBodySharedSettingsVolume(...corners, volumeCompliance));
      for (const a of corners) for (const b of corners) if (a < b) edges.set(`${a} ${b}`, [a, b]);
    }
  }
  const compliance = cells / (0.55 * elasticity);
  for (const [a, b] of edges.values())
    shared.mEdgeConstraints.push_back(new Jolt.SoftBodySharedSettingsEdge(a, b, compliance));
  shared.CalculateEdgeLengths();
  shared.CalculateVolumeConstraintVolumes();
  shared.Optimize();

  const world = joltWorldOfOneLayer(Jolt);
  const bodies = world.GetPhysicsSystem().GetBodyInterfaceNoLock();
  const [upright, slab] = [new Jolt.Quat(0, 0, 0, 1), new Jolt.BoxShape(new Jolt.Vec3(10, 0.5, 10))];
  const floor = new Jolt.BodyCreationSettings(slab, new Jolt.RVec3(0, -0.5, 0), upright, Jolt.EMotionType_Static, 0);
  bodies.CreateAndAddBody(floor, Jolt.EActivation_DontActivate);
  const settings = new Jolt.SoftBodyCreationSettings(shared, new Jolt.RVec3(0, 0, 0), upright, 0);
  const body = bodies.CreateSoftBody(Object.assign(settings, { mAllowSleeping: false, mUpdatePosition: false }));
  bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
  const motion = Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
  return {
    heights: () => times(side ** 3, (i) => motion.GetVertex(i).mPosition.GetY()),
    step: () => world.Step(timestep, 1),
  };
}

export const softBodies = { ours, rapier, jolt };
