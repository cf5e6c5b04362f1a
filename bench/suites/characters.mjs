// Four hundred characters, each of which walks round a circle of its own on a rolling mesh. They never meet, since the
// peers' controllers do not see each other unless told to. Havok has no controller in its wasm.

import { engineTitles } from '../engines/index.mjs';
import { bestOf, forEngines } from '../sample.mjs';
import { centred, grid, stepsPerSecond } from '../scenes/parts.mjs';
import { terrainMesh } from '../scenes/terrain.mjs';
import { elapsedMs, Stage, simulationFor } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';

const [settle, seconds, speed, turnRate] = [1, 4, 3, 2];
const person = { radius: 0.3, height: 1.8, stepHeight: 0.35, maxSlope: (50 * Math.PI) / 180 };
const heightAt = (x, z) => 0.8 * Math.sin(0.5 * x) * Math.cos(0.4 * z);

async function measureWalkers(engine) {
  const terrain = { shape: terrainMesh(256, 0.5, heightAt), position: [0, 0, 0], isStatic: true };
  const content = { terrain, bodies: [] };
  const simulation = await simulationFor(engine, content);
  new Stage(simulation, content);
  const walkers = grid(20, 1, 20, (c, _, r) => {
    const [x, z] = [centred(c, 20, 6), centred(r, 20, 6)];
    return simulation.addCharacter({ ...person, position: [x, heightAt(x, z) + 0.2, z] });
  });

  let steps = 0;
  const frame = () => {
    const heading = (turnRate * steps++) / stepsPerSecond;
    const [x, z] = [speed * Math.cos(heading), speed * Math.sin(heading)];
    for (const each of walkers) each.walk(x, z);
    simulation.step();
  };
  elapsedMs(frame, settle * stepsPerSecond);
  const secondMs = elapsedMs(frame, seconds * stepsPerSecond) / seconds;

  const before = walkers.map((each) => each.feet());
  frame();
  const after = walkers.map((each) => each.feet());
  const strides = after.reduce((sum, [x, , z], i) => sum + Math.hypot(x - before[i][0], z - before[i][2]), 0);
  const onGround = after.filter(([x, y, z]) => Math.abs(y - heightAt(x, z)) < 0.1).length;
  const meanSpeed = (strides * stepsPerSecond) / walkers.length;
  return { secondMs, sanity: `${meanSpeed.toFixed(1)} m/s, ${onGround} on the ground` };
}

export const measurements = { walkers: measureWalkers };

export function run({ engines, runs }) {
  const able = engines.filter((engine) => engine !== 'havok');
  const results = bestOf(runs, forEngines(able, 'walkers'));
  const table = {
    title: `Milliseconds per simulated second for 400 characters on a mesh of 131,072 triangles, best of ${runs}`,
    header: ['Engine', 'Time', 'Theirs / ours'],
    rows: Object.entries(results).map(([engine, result]) => [
      engineTitles[engine],
      cell(result, ({ secondMs, sanity }) => `${figure(secondMs)} (${sanity})`),
      ratio(result.secondMs / results.ours?.secondMs),
    ]),
  };
  return { results, tables: [table] };
}
