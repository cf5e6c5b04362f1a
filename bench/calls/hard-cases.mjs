// Uses that fall off the fast paths: cold calls, a wide body on dense ground, large sensors and a streamed level.

import { box, centred, cube, cylinder, grid, ground, seededRandom, stepsPerSecond, times } from '../scenes/parts.mjs';
import { stirredPile } from '../scenes/piles.mjs';
import { terrainField, terrainMesh } from '../scenes/terrain.mjs';
import { elapsedMs, Stage, simulationFor } from '../stage.mjs';

const stageOf = async (engine, content, options) => new Stage(await simulationFor(engine, content, options), content);

/** The first calls in a process, before V8 has compiled the JavaScript that they run. */
export async function firstBodies(engine) {
  const shape = cube(1);
  const bodies = grid(50, 1, 40, (c, _, r) => ({ shape, position: [2 * c, 0.5, 2 * r] }));
  const simulation = await simulationFor(engine, { bodies });
  return { timeMs: elapsedMs(() => bodies.map(simulation.add)) };
}

/** The first in a process, with its first step, to which an engine may put off some of the work. */
export async function firstHeightfield(engine, cells) {
  const body = { shape: terrainField(cells), position: [0, 0, 0], isStatic: true };
  const simulation = await simulationFor(engine, { bodies: [body, body] });
  simulation.add({ shape: cube(1), position: [0, 50, 0] });
  simulation.step();
  return { timeMs: elapsedMs(() => [simulation.add(body), simulation.step()]) };
}

/** A cylinder 4 m across lands on its end and slides, on 10 by 10 m of ground with bumps of 2 cm. */
export async function wideCylinder(engine, triangleCount) {
  const random = seededRandom(5);
  const cells = Math.round(Math.sqrt(triangleCount / 2));
  const terrain = { shape: terrainMesh(cells, 10 / cells, () => 0.02 * random()), position: [0, 0, 0], isStatic: true };
  const body = { shape: cylinder(2, 1), position: [-1, 0.53, 0], velocity: [3, 0, 0] };
  const stage = await stageOf(engine, { terrain, bodies: [body] });
  elapsedMs(stage.frame, 2);
  const steps = 12;
  const timeMs = elapsedMs(stage.frame, steps) / steps;
  return { timeMs, note: `y ${stage.outcome().positions[0][1].toFixed(2)}` };
}

/** The stirred pile with 25 sensors of 4 m, which overlap, over the same pile with none. The two take turns. */
export async function largeSensors(engine) {
  const sensor = { shape: cube(4), isStatic: true, sensor: true };
  const sensors = grid(5, 1, 5, (c, _, r) => ({ ...sensor, position: [centred(c, 5, 2.8), 1.5, centred(r, 5, 2.8)] }));
  const { bodies } = stirredPile();
  const stages = [await stageOf(engine, { bodies }), await stageOf(engine, { bodies: [...bodies, ...sensors] })];
  for (const event of ['sensorEnter', 'sensorExit']) stages[1].simulation.world.on(event, () => {});
  for (const stage of stages) elapsedMs(stage.frame, 2 * stepsPerSecond);
  const turns = times(2 * stepsPerSecond, () => stages.map((stage) => elapsedMs(stage.frame)));
  const [plainMs, timeMs] = [0, 1].map((side) => turns.reduce((sum, turn) => sum + turn[side], 0) / turns.length);
  return { timeMs, plainMs };
}

/**
 * A level of 100,000 static bodies moves on: each frame adds 100 ahead and removes 100 behind, until all have been
 * replaced. Gives the time of each step, so that the least of several runs can leave out the machine's own pauses.
 */
export async function streaming(engine) {
  const [across, count, perStep] = [250, 100_000, 100];
  const shape = box([2, 3, 2]);
  const house = (i) => ({ shape, position: [4 * Math.floor(i / across), 1.5, 4 * (i % across)], isStatic: true });
  const [crate, floor] = [cube(1), ground(8000)];
  const crates = times(20, (i) => ({ shape: crate, position: [1602, 0.5, 2 + 4 * i] }));
  const { simulation } = await stageOf(engine, { bodies: [floor, ...crates] });
  const houses = times(count, (i) => simulation.add(house(i)));
  simulation.step();
  const steps = times(count / perStep, (step) => {
    for (let i = step * perStep; i < (step + 1) * perStep; i++) {
      simulation.remove(houses[i]);
      simulation.add(house(count + i));
    }
    return elapsedMs(simulation.step);
  });
  return { steps };
}
