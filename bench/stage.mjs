// Puts a scene's content into an engine, and plays it a frame at a time.

import { Quaternion, Vector3 } from 'three';
import { forEachInstance } from './engines/shared.mjs';
import { gravity, timestep } from './scenes/parts.mjs';

/** The milliseconds that `count` calls of `work` take. */
export function elapsedMs(work, count = 1) {
  const start = performance.now();
  for (let i = 0; i < count; i++) work();
  return performance.now() - start;
}

/** Makes an empty world of `engine` with room for `content`. */
export function simulationFor(
  engine,
  content,
  { sleep = false, weightless = false, threads = 1, lengthScale = 1 } = {},
) {
  const { terrain, bodies, instances = [], joints = [], churn, shots } = content;
  const total = (keep) =>
    bodies.filter(keep).length +
    instances.filter(keep).reduce((sum, { mesh }) => sum + mesh.count, 0) +
    (churn?.population ?? 0) +
    (shots?.bodies.length ?? 0);
  return engine.createSimulation({
    gravity: weightless ? 0 : gravity,
    sleep,
    threads,
    lengthScale,
    bodyCount: total(() => true) + (terrain ? 1 : 0),
    awakeCount: total(({ isStatic, asleep }) => !isStatic && !asleep),
    jointCount: joints.length,
  });
}

export class Stage {
  /** The dynamic bodies that are not instances, oldest first, as `{ handle, start }`. */
  #movers = [];
  #arrived = 0;
  /** Of the bodies that the content begins with. */
  #handles = new Map();
  /** As `{ angleAt, setAngle }`. */
  #muscles = [];
  #steps = 0;
  #distances;
  #castRays;

  constructor(simulation, content, { batched = false } = {}) {
    this.simulation = simulation;
    this.content = content;
    this.#distances = new Float32Array((content.rays?.lines.length ?? 0) / 6);
    this.#castRays = (batched && simulation.castRayBatch) || simulation.castEachRay;
    if (content.rays?.shape) this.#castRays = content.rays.reach ? simulation.castEachShape : simulation.overlapEach;
    if (content.terrain) this.terrainMs = elapsedMs(() => this.add(content.terrain));
    this.buildMs = elapsedMs(() => {
      for (const body of content.bodies) this.#handles.set(body, this.add(body));
      for (const joint of content.joints ?? []) {
        const setAngle = simulation.addJoint(joint, this.#handles.get(joint.base), this.#handles.get(joint.body));
        if (joint.muscle) this.#muscles.push({ angleAt: joint.muscle.angleAt, setAngle });
      }
      for (const instances of content.instances ?? []) simulation.addInstances(instances);
      simulation.finishBuilding?.();
    });
  }

  frame = () => {
    const { churn, shots, instances, rays } = this.content;
    if (churn) this.#replaceOldest(churn);
    const shot = shots?.bodies[this.#steps / shots.interval];
    if (shot) this.add(shot);
    const seconds = timestep * this.#steps++;
    for (const { angleAt, setAngle } of this.#muscles) setAngle(angleAt(seconds));
    this.simulation.step();
    if (instances) this.simulation.sync();
    if (rays) this.#castRays(rays, this.#distances);
  };

  /** What sanity figures are made from. Instances are read from their meshes, so that a faulty sync shows. */
  outcome() {
    const positions = this.#movers.map(({ handle }) => this.simulation.positionOf(handle));
    for (const { mesh } of this.content.instances ?? []) forEachInstance(mesh, (x, y, z) => positions.push([x, y, z]));
    const starts = this.#movers.map(({ start }) => start);
    const gaps = (this.content.joints ?? []).map(({ base, baseAnchor, body, anchor }) =>
      this.#pointOf(base, baseAnchor).distanceTo(this.#pointOf(body, anchor)),
    );
    return { positions, starts, gaps, distances: this.#distances, awakeCount: this.simulation.awakeCount() };
  }

  /** The handles of the dynamic bodies that are not instances, oldest first. */
  get movers() {
    return this.#movers.map(({ handle }) => handle);
  }

  add(body) {
    const handle = this.simulation.add(body);
    if (!body.isStatic && !body.isKinematic) this.#movers.push({ handle, start: body.position });
    return handle;
  }

  #pointOf(body, local) {
    const handle = this.#handles.get(body);
    const point = new Vector3(...local).applyQuaternion(new Quaternion(...this.simulation.quaternionOf(handle)));
    return point.add(new Vector3(...this.simulation.positionOf(handle)));
  }

  #replaceOldest({ arrivals, perStep, population }) {
    for (let i = 0; i < perStep; i++) {
      if (this.#movers.length === population) this.simulation.remove(this.#movers.shift().handle);
      this.add(arrivals[this.#arrived++ % arrivals.length]);
    }
  }
}
