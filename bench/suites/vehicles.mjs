// A hundred cars, each of which is driven round a circle of its own on a rolling mesh. Havok has no vehicle.

import { Quaternion, Vector3 } from 'three';
import { engineTitles } from '../engines/index.mjs';
import { bestOf, forEngines } from '../sample.mjs';
import { box, centred, grid, stepsPerSecond } from '../scenes/parts.mjs';
import { terrainMesh } from '../scenes/terrain.mjs';
import { elapsedMs, Stage, simulationFor } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';

const [settle, seconds, speed] = [4, 10, 6];
const size = [1.7, 0.6, 4];
const wheels = [1.3, -1.3].flatMap((z) => [0.8, -0.8].map((x) => [x, -0.35, z]));
const car = { mass: 1200, wheels, radius: 0.33, width: 0.2 };
const heightAt = (x, z) => 0.3 * Math.sin(0.35 * x) * Math.cos(0.27 * z);

async function measureCars(engine, castsShapes) {
  const shape = box(size, { density: car.mass / (size[0] * size[1] * size[2]) });
  const terrain = { ...terrainMesh(256, 1, heightAt), friction: 1 };
  const bodies = grid(10, 1, 10, (c, _, r) => {
    const [x, z] = [centred(c, 10, 24) - 8, centred(r, 10, 24)];
    return { shape, position: [x, heightAt(x, z) + 0.9, z] };
  });
  const content = { terrain: { shape: terrain, position: [0, 0, 0], isStatic: true }, bodies };
  const simulation = await simulationFor(engine, content);
  const { movers } = new Stage(simulation, content);
  const cars = movers.map((chassis) => simulation.addVehicle({ ...car, castsShapes }, chassis));

  let steps = 0;
  const frame = () => {
    const steering = 0.33 + 0.03 * Math.sin(steps++ / 20);
    for (const each of cars) each.drive(Math.max(0, Math.min(speed - each.speed(), 1)), steering);
    simulation.step();
  };
  elapsedMs(frame, settle * stepsPerSecond);
  const secondMs = elapsedMs(frame, seconds * stepsPerSecond) / seconds;

  const upOf = (chassis) => new Vector3(0, 1, 0).applyQuaternion(new Quaternion(...simulation.quaternionOf(chassis)));
  const upright = movers.filter((chassis) => upOf(chassis).y > 0.9).length;
  const meanSpeed = cars.reduce((sum, each) => sum + each.speed(), 0) / cars.length;
  return { secondMs, sanity: `${meanSpeed.toFixed(1)} m/s, ${upright} upright` };
}

export const measurements = {
  cars: (engine) => measureCars(engine, false),
  'cars-cast-as-shapes': (engine) => measureCars(engine, true),
};

export function run({ engines, runs }) {
  const measure = (name, ...able) =>
    bestOf(
      runs,
      forEngines(
        engines.filter((engine) => able.includes(engine)),
        name,
      ),
    );
  const results = { usual: measure('cars', 'ours', 'rapier', 'jolt'), shapes: measure('cars-cast-as-shapes', 'jolt') };
  const rowsOf = (byEngine, wheelsAre) =>
    Object.entries(byEngine).map(([engine, result]) => [
      `${engineTitles[engine]}, ${engine === 'ours' ? 'cylinders' : wheelsAre}`,
      cell(result, ({ secondMs, sanity }) => `${figure(secondMs)} (${sanity})`),
      ratio(result.secondMs / results.usual.ours?.secondMs),
    ]);
  const table = {
    title: `Milliseconds per simulated second for 100 cars on a mesh of 131,072 triangles, best of ${runs}`,
    header: ['Engine and wheels', 'Time', 'Theirs / ours'],
    rows: [...rowsOf(results.usual, 'rays'), ...rowsOf(results.shapes, 'cylinders')],
  };
  return { results, tables: [table] };
}
