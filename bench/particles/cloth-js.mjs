// Our cloth in plain JavaScript: the same substeps, coloured links, tethers and damping, over typed arrays. The arrays
// are of doubles, which V8 reads without converting.

import { timestep } from '../scenes/parts.mjs';
import { distanceIn } from './scenes.mjs';

/** Links in a row then share no particle, so the processor can work on several at once. */
function inColorOrder(pairs) {
  const ordered = [];
  for (let left = pairs; left.length > 0; ) {
    const taken = new Set();
    left = left.filter((pair) => {
      if (pair.some((particle) => taken.has(particle))) return true;
      taken.add(pair[0]).add(pair[1]);
      ordered.push(pair);
      return false;
    });
  }
  return ordered;
}

function predict(x, starts, v, accelerations, h) {
  for (let i = 0; i < x.length; i++) {
    starts[i] = x[i];
    x[i] += (v[i] + accelerations[i] * h) * h;
  }
}

/** `numbers` has a rest length and the two ends' shares of the correction for each link. */
function solveLinks(x, ends, numbers) {
  for (let i = 0, k = 0; i < ends.length; i += 2, k += 3) {
    const a = ends[i];
    const b = ends[i + 1];
    const dx = x[b] - x[a];
    const dy = x[b + 1] - x[a + 1];
    const dz = x[b + 2] - x[a + 2];
    const pull = 1 - numbers[k] / (Math.sqrt(dx * dx + dy * dy + dz * dz) + 1e-18);
    const pullA = pull * numbers[k + 1];
    const pullB = pull * numbers[k + 2];
    x[a] += dx * pullA;
    x[a + 1] += dy * pullA;
    x[a + 2] += dz * pullA;
    x[b] -= dx * pullB;
    x[b + 1] -= dy * pullB;
    x[b + 2] -= dz * pullB;
  }
}

function pullTethers(x, anchors, lengths) {
  for (let particle = 0, i = 0; particle < lengths.length; particle++, i += 3) {
    const anchor = anchors[particle];
    const dx = x[i] - x[anchor];
    const dy = x[i + 1] - x[anchor + 1];
    const dz = x[i + 2] - x[anchor + 2];
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared <= lengths[particle] * lengths[particle]) continue;
    const excess = 1 - lengths[particle] / Math.sqrt(squared);
    x[i] -= dx * excess;
    x[i + 1] -= dy * excess;
    x[i + 2] -= dz * excess;
  }
}

function takeVelocities(x, starts, v, rate) {
  for (let i = 0; i < x.length; i++) v[i] = (x[i] - starts[i]) * rate;
}

export function createCloth({ positions, edges, folds, pinned, mass, bendStiffness, damping }, substeps = 8) {
  const count = positions.length / 3;
  const h = timestep / substeps;
  const x = Float64Array.from(positions);
  const [starts, v, accelerations] = [0, 1, 2].map(() => new Float64Array(x.length));
  const giveOf = (particle) => (pinned.includes(particle) ? 0 : count / mass);
  const links = [...inColorOrder(folds), ...inColorOrder(edges)];
  const ends = Int32Array.from(links.flat(), (particle) => 3 * particle);
  const numbers = Float64Array.from(
    links.flatMap(([a, b], i) => {
      const give = giveOf(a) + giveOf(b) + (i < folds.length ? 1 / (bendStiffness * h * h) : 0);
      return [distanceIn(x, a, b), giveOf(a) / give, giveOf(b) / give];
    }),
  );
  const nearestPin = (particle) =>
    pinned.toSorted((a, b) => distanceIn(x, particle, a) - distanceIn(x, particle, b))[0];
  const anchors = Int32Array.from({ length: count }, (_, particle) => 3 * nearestPin(particle));
  const lengths = Float64Array.from(anchors, (anchor, particle) => distanceIn(x, particle, anchor / 3));
  const drag = damping / (1 + damping * timestep);

  return {
    positions: () => x,
    step() {
      for (let i = 0; i < v.length; i++) accelerations[i] = -drag * v[i];
      for (let i = 1; i < v.length; i += 3) accelerations[i] -= 9.81;
      for (const particle of pinned) accelerations[3 * particle + 1] = 0;
      for (let substep = 0; substep < substeps; substep++) {
        predict(x, starts, v, accelerations, h);
        solveLinks(x, ends, numbers);
        pullTethers(x, anchors, lengths);
        takeVelocities(x, starts, v, 1 / h);
      }
    },
  };
}
