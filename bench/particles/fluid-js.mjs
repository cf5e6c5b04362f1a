// Our water in plain JavaScript: the same substeps, kernels, hash grid and walls, over typed arrays. It is given what
// the engine cannot have. Each pair is visited once, as only one thread can, and its walls are five known planes.

import { timestep } from '../scenes/parts.mjs';

const gravity = 9.81;
/** Sums of the kernels over a lattice, as packages/particles works them out. */
const lattice = { density: 2.673, nearDensity: 1.0708, wall: 0.6649, slope: 3.2756, nearSlope: 1.0682, shear: 0.4715 };

export function createFluid({ sides, spacing: s, size, velocity, substeps }) {
  const count = sides[0] * sides[1] * sides[2];
  const h = timestep / substeps;
  const reach = 2 * s;
  const stiffness = (0.85 * s) / (lattice.slope * lattice.slope);
  const [restDensity, mostPressure] = [0.965 * lattice.density, 0.2 * stiffness * lattice.slope];
  const cohesion = ((0.5 * gravity) / lattice.slope) * h * h;
  const nearStiffness = (cohesion * lattice.slope) / (lattice.nearDensity * lattice.nearSlope);
  const eddyRate = 0.03 * Math.sqrt(gravity / s);
  const [linear, quadratic, mostViscosity] = [(eddyRate / lattice.shear) * h * h, (0.3 / s) * h * h, 0.15 * h];

  // Eight numbers a particle, in order of bucket: position, pressure, velocity and near pressure.
  let state = new Float64Array(8 * count);
  let spare = new Float64Array(8 * count);
  let [walls, spareWalls] = [new Float64Array(count), new Float64Array(count)];
  const moves = new Float64Array(4 * count);
  const bucketCount = 2 ** Math.ceil(Math.log2(count));
  const [strideY, strideZ] = [0.7548777, 0.5698403].map((share) => (bucketCount * share) | 1);
  const [starts, buckets] = [new Int32Array(bucketCount + 1), new Int32Array(count)];
  // A cell's own row and four of the eight around it. The others' pairs are found from their side.
  const rows = Int32Array.of(0, strideY, strideZ - strideY, strideZ, strideZ + strideY);
  const [partners, pairEnds] = [new Int32Array(40 * count), new Int32Array(count)];
  const distances = new Float64Array(partners.length);

  for (let i = 0; i < count; i++) {
    const cell = [i % sides[0], Math.floor(i / (sides[0] * sides[2])), Math.floor(i / sides[0]) % sides[2]];
    state.set([...cell.map((at) => (at + 0.5 + 4e-4 * Math.sin(i * (at + 1))) * s), 0, ...velocity], 8 * i);
  }

  function sort() {
    const [from, to] = [state, spare];
    starts.fill(0);
    for (let i = 0; i < count; i++) {
      const x = Math.floor(from[8 * i] / reach);
      const y = Math.floor(from[8 * i + 1] / reach);
      const z = Math.floor(from[8 * i + 2] / reach);
      buckets[i] = (x + Math.imul(y, strideY) + Math.imul(z, strideZ)) & (bucketCount - 1);
      starts[buckets[i]]++;
    }
    for (let bucket = 1; bucket <= bucketCount; bucket++) starts[bucket] += starts[bucket - 1];
    for (let i = 0; i < count; i++) {
      const rank = --starts[buckets[i]];
      for (let k = 0; k < 8; k++) to[8 * rank + k] = from[8 * i + k];
      spareWalls[rank] = walls[i];
    }
    [state, spare, walls, spareWalls] = [to, from, spareWalls, walls];
  }

  function findPairs(p) {
    const [mask, limit] = [bucketCount - 1, reach * reach];
    let pairs = 0;
    for (let bucket = 0; bucket < bucketCount; bucket++) {
      for (let i = starts[bucket]; i < starts[bucket + 1]; i++) {
        const x = p[8 * i];
        const y = p[8 * i + 1];
        const z = p[8 * i + 2];
        for (let row = 0; row < 5; row++) {
          const last = (bucket + rows[row] + 1) & mask;
          const end = 8 * starts[last + 1];
          let j = 8 * (row === 0 ? i + 1 : starts[(last - 2) & mask]);
          // A run may go over the end of the table.
          for (let stop = last < (row === 0 ? 1 : 2) ? 8 * count : -1; ; j = 0, stop = -1) {
            for (const until = stop < 0 ? end : stop; j < until; j += 8) {
              const dx = p[j] - x;
              const dy = p[j + 1] - y;
              const dz = p[j + 2] - z;
              partners[pairs] = j;
              pairs += Number(dx * dx + dy * dy + dz * dz < limit);
            }
            if (stop < 0) break;
          }
        }
        pairEnds[i] = pairs;
      }
    }
  }

  function measurePressures(p) {
    const perReach = 1 / reach;
    for (let i = 0, pair = 0; i < count; i++) {
      const x = p[8 * i];
      const y = p[8 * i + 1];
      const z = p[8 * i + 2];
      let density = 0;
      let nearDensity = 0;
      for (const end = pairEnds[i]; pair < end; pair++) {
        const j = partners[pair];
        const dx = p[j] - x;
        const dy = p[j + 1] - y;
        const dz = p[j + 2] - z;
        const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
        distances[pair] = distance;
        if (distance >= reach) continue;
        const kernel = 1 - distance * perReach;
        density += kernel * kernel;
        nearDensity += kernel * kernel * kernel;
        p[j + 3] += kernel * kernel;
        p[j + 7] += kernel * kernel * kernel;
      }
      p[8 * i + 3] += density;
      p[8 * i + 7] += nearDensity;
    }
    for (let i = 0; i < count; i++) {
      p[8 * i + 3] = Math.min(Math.max((p[8 * i + 3] + walls[i] - restDensity) * stiffness, -cohesion), mostPressure);
      p[8 * i + 7] *= nearStiffness;
    }
  }

  function displace(p) {
    const perReach = 1 / reach;
    moves.fill(0);
    for (let i = 0, pair = 0; i < 8 * count; i += 8) {
      const [x, y, z, pressure] = [p[i], p[i + 1], p[i + 2], p[i + 3]];
      const [vx, vy, vz, nearPressure] = [p[i + 4], p[i + 5], p[i + 6], p[i + 7]];
      let [sumX, sumY, sumZ] = [0, 0, 0];
      for (const end = pairEnds[i >> 3]; pair < end; pair++) {
        const distance = distances[pair];
        if (distance >= reach) continue;
        const j = partners[pair];
        const perDistance = 1 / (distance + 1e-18);
        const dx = p[j] - x;
        const dy = p[j + 1] - y;
        const dz = p[j + 2] - z;
        const kernel = 1 - distance * perReach;
        const parting = ((p[j + 4] - vx) * dx + (p[j + 5] - vy) * dy + (p[j + 6] - vz) * dz) * perDistance;
        let viscosity = linear + 0.5 * quadratic * (Math.abs(parting) - parting);
        if (viscosity > mostViscosity) viscosity = mostViscosity;
        const push =
          (viscosity * parting - pressure - p[j + 3] - (nearPressure + p[j + 7]) * kernel) * kernel * perDistance;
        sumX += dx * push;
        sumY += dy * push;
        sumZ += dz * push;
        moves[j >> 1] -= dx * push;
        moves[(j >> 1) + 1] -= dy * push;
        moves[(j >> 1) + 2] -= dz * push;
      }
      moves[i >> 1] += sumX;
      moves[(i >> 1) + 1] += sumY;
      moves[(i >> 1) + 2] += sumZ;
    }
  }

  /** Keeps the particles in the tank, and takes their velocities. */
  function finish(p) {
    const far = Float64Array.of(size[0], Infinity, size[2]);
    for (let i = 0; i < count; i++) {
      let cover = 0;
      for (let axis = 0; axis < 3; axis++) {
        const at = p[8 * i + axis] + moves[4 * i + axis];
        const side = 2 * at < far[axis] ? 1 : -1;
        const gap = (side > 0 ? at : far[axis] - at) - s / 2;
        if (gap >= s) continue;
        const nearness = Math.min(1 - gap / s, 1);
        cover += nearness * nearness * nearness;
        moves[4 * i + axis] +=
          side * Math.max(-gap, 3 * lattice.wall * Math.max(p[8 * i + 3], 0) * nearness * nearness);
      }
      walls[i] = cover * lattice.wall;
      const kept = 1 - 2 * eddyRate * h * cover;
      for (let axis = 0; axis < 3; axis++) {
        p[8 * i + axis] += moves[4 * i + axis];
        p[8 * i + 4 + axis] = (p[8 * i + 4 + axis] + moves[4 * i + axis] / h) * kept;
      }
    }
  }

  function predict(p) {
    for (let i = 0; i < 8 * count; i += 8) {
      p[i + 5] -= gravity * h;
      for (let axis = 0; axis < 3; axis++) p[i + axis] += p[i + 4 + axis] * h;
      p[i + 3] = p[i + 7] = 0;
    }
  }

  /** No two particles approach each other faster. */
  function speedSpread(p) {
    let squared = 0;
    for (let axis = 4; axis < 7; axis++) {
      let [least, most] = [Infinity, -Infinity];
      for (let i = axis; i < 8 * count; i += 8) {
        if (p[i] < least) least = p[i];
        if (p[i] > most) most = p[i];
      }
      squared += (most - least) ** 2;
    }
    return Math.sqrt(squared);
  }

  return {
    heights: () => state.filter((_, i) => i % 8 === 1),
    step() {
      const interval = 1 + Math.floor(Math.min((0.25 * reach) / (speedSpread(state) * h), 1e6));
      for (let substep = 0; substep < substeps; substep++) {
        predict(state);
        if (substep % interval === 0) {
          sort();
          findPairs(state);
        }
        measurePressures(state);
        displace(state);
        finish(state);
      }
    },
  };
}
