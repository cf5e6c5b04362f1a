// Saving and loading 10,000 bodies, beside Rapier's snapshot. Both go on to the bit, so both carry their contacts.

import { bestOf } from '../sample.mjs';
import { ball, centred, cube, grid, ground } from '../scenes/parts.mjs';
import { Stage, simulationFor } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';

/** Building and stepping a scene takes far longer than saving it, so each is built once and the best round is kept. */
const rounds = 10;

/** Makes 10,000 bodies, `layers` high. `shapeOf` is given each one's number. */
function block(layers, spacing, height, shapeOf) {
  const [columns, rows] = [50, 200 / layers];
  const places = grid(columns, layers, rows, (c, l, r) => [
    centred(c, columns, spacing),
    height + l,
    centred(r, rows, spacing),
  ]);
  return { bodies: [ground(), ...places.map((position, i) => ({ shape: shapeOf(i), position }))] };
}

const shapes = [cube(1), ball(0.5)];
const cases = {
  falling: { title: 'Cubes that touch nothing', content: () => block(1, 2, 500, () => shapes[0]) },
  resting: { title: 'Cubes on the ground', content: () => block(1, 2, 0.5, () => shapes[0]) },
  pile: { title: 'A pile of cubes and balls', content: () => block(5, 1, 0.5, (i) => shapes[Number(i % 3 === 0)]) },
  sizes: { title: 'Cubes of 10,000 sizes', content: () => block(1, 2, 0.5, (i) => cube(1 - i / 1e5)) },
};

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

async function measureCase({ content: contentOf }, engine) {
  const content = contentOf();
  const simulation = await simulationFor(engine, content);
  new Stage(simulation, content);
  for (let step = 0; step < 10; step++) simulation.step();
  const best = { saveMs: Infinity, loadMs: Infinity, byteCount: 0 };
  for (let round = 0; round < rounds; round++) {
    const [saveMs, bytes] = await timed(() => simulation.save());
    const [loadMs, dispose] = await timed(() => simulation.load(bytes));
    dispose();
    best.saveMs = Math.min(best.saveMs, saveMs);
    best.loadMs = Math.min(best.loadMs, loadMs);
    best.byteCount = bytes.length;
  }
  return best;
}

export const measurements = Object.fromEntries(
  Object.entries(cases).map(([name, each]) => [`saving-${name}`, (engine) => measureCase(each, engine)]),
);

export function run() {
  const results = {};
  for (const name of Object.keys(cases))
    results[name] = bestOf(1, { ours: ['ours', `saving-${name}`], rapier: ['rapier', `saving-${name}`] });
  const columns = [
    ['saveMs', 1],
    ['loadMs', 1],
    ['byteCount', 1e6],
  ];
  const table = {
    title: `Saving 10,000 awake bodies, with how many times Rapier's snapshot exceeds each figure, best of ${rounds}`,
    header: ['Scene', 'Save, ms', 'Rapier', 'Load, ms', 'Rapier', 'Size, MB', 'Rapier'],
    rows: Object.entries(results).map(([name, { ours, rapier }]) => [
      cases[name].title,
      ...columns.flatMap(([key, unit]) => [cell(ours, () => figure(ours[key] / unit)), ratio(rapier[key] / ours[key])]),
    ]),
  };
  return { results, tables: [table] };
}
