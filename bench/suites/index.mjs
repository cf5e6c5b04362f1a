// Each suite is a table. Its module exports `run(options)`, the `measurements` that it takes, and perhaps
// `ownMeasurements`, which are for our engine only. A suite that `isOwn` measures no other engine, and one that
// `skipsRelease` measures peers but not our last release, which takes minutes to build.

const list = {
  speed: { about: 'the scenes' },
  accuracy: { about: 'errors against closed forms' },
  steadiness: { about: 'the worst steps, growth with size, and what listening costs' },
  calls: { about: 'each public call, and the uses that are known to be hard' },
  instancing: { about: 'sleepers, creation, memory, sync and garbage', isOwn: true },
  particles: { about: 'cloth and fluid' },
  scenery: { about: 'building meshes, their memory, rays and height edits' },
  characters: { about: 'four hundred characters on a mesh' },
  vehicles: { about: 'a hundred cars on a mesh' },
  solvers: { about: 'our two solvers by substeps', isOwn: true },
  forces: { about: 'explosions, own gravity, carried props, bounds and look-ups', isOwn: true },
  rollback: { about: 'snapshots and restores beside a step', isOwn: true },
  rooms: { about: 'rooms for each core, and bytes for each client', isOwn: true },
  saving: { about: "saving and loading, beside Rapier's snapshot", skipsRelease: true },
  threads: { about: 'one thread beside two' },
  worker: { about: "the main thread's time with and without a worker", isOwn: true },
  react: { about: 'mounting and a frame in React, beside @react-three/rapier', isOwn: true },
};

const load = async ([name, entry]) => [name, { ...entry, ...(await import(`./${name}.mjs`)) }];
export const suites = Object.fromEntries(await Promise.all(Object.entries(list).map(load)));

const gather = (pick) => Object.assign({}, ...Object.values(suites).map(pick));
export const ownMeasurements = gather((suite) => (suite.isOwn ? suite.measurements : suite.ownMeasurements));
export const measurements = { ...gather((suite) => suite.measurements), ...ownMeasurements };
