// The engine is linked as one module, and Binaryen's wasm-split then moves the code of cloth and fluid to a secondary
// module, which only @engine/particles ships. The memory, the data and every export stay in the primary module. It calls
// what has moved through slots of its table, which are empty until the secondary module is instantiated over it.
// packages/particles/src/link.ts does that.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBinaryen } from './binaryen.mjs';
import { hashOf } from './files.mjs';
import { nativeFiles, root } from './paths.mjs';
import { Failure } from './process.mjs';
import { exportsOf, stripped } from './wasm-binary.mjs';

/** What the primary module exports for the secondary one is named with this, and then the build's id. */
export const splitPrefix = '_split_';

/** The calls from the core at which the module is cut. A world that never had particles must make none of them. */
const cuts = ['engine::Particles::step'];

/** Of the functions that are called by pointer, the particles' jobs move. Any other might be called without them. */
const particleJob = /engine::Jobs::forEachRange<engine::(particles|Particles)::/;

/** Reads the output of `wasm-opt --print-call-graph`. `names` is in the order of the module's functions. */
function parseCallGraph(text) {
  const all = (pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));
  const names = all(/^ {2}"(.*)" \[style="filled", fillcolor/gm).flat();
  const callees = new Map(names.map((name) => [name, []]));
  for (const [caller, callee] of all(/^ {2}"(.*)" -> "(.*)";/gm)) callees.get(caller).push(callee);
  return { names, callees, table: all(/^ {2}"(.*)" \[style="filled, rounded"\]/gm).flat() };
}

/** The names of the exports in native/abi/particles*.cpp. */
function particleExports() {
  const files = nativeFiles().filter((path) => path.startsWith('native/abi/particles'));
  const source = files.map((path) => readFileSync(join(root, path), 'utf8')).join('\n');
  return new Set(Array.from(source.matchAll(/^ENGINE_.*\n[^(]*\b(\w+)\(/gm), (match) => match[1]));
}

/** Returns the names of the functions that a world without particles never reaches. */
function particleFunctions({ names, callees, table }, exported) {
  const cutNames = cuts.map((cut) => {
    // Binaryen writes a name's opening parenthesis as an escape.
    const name = names.find((each) => each.startsWith(`${cut}\\28`));
    if (!name) throw new Failure(`The build cuts the wasm at ${cut}(), which is gone or has been inlined.`);
    return name;
  });
  const movedExports = particleExports();
  // Binaryen merges equal functions under one name, so a function with two slots may serve the core as well.
  const isParticleJob = (name) => particleJob.test(name) && table.indexOf(name) === table.lastIndexOf(name);

  const core = new Set([
    ...[...exported].filter(([name]) => !movedExports.has(name)).map(([, index]) => names[index]),
    ...table.filter((name) => !isParticleJob(name)),
  ]);
  for (const caller of core) for (const callee of callees.get(caller)) if (!cutNames.includes(callee)) core.add(callee);
  return names.filter((name) => !core.has(name));
}

/**
 * Splits a module that has its functions' names, working in `folder`. Returns the `whole` module, its `primary` and
 * `secondary` parts, and the `buildId` that pairs those two.
 */
export function splitParticles(wasm, { folder, keepsNames }) {
  const [input, list, primary, secondary] = ['whole.wasm', 'moved.txt', 'primary.wasm', 'secondary.wasm'].map((name) =>
    join(folder, name),
  );
  writeFileSync(input, wasm);
  const graph = runBinaryen('wasm-opt', input, ['--print-call-graph', '--quiet']);
  const moved = particleFunctions(parseCallGraph(graph), exportsOf(wasm)).join('\n');
  writeFileSync(list, moved);

  const shipped = (bytes) => (keepsNames ? bytes : stripped(bytes));
  const whole = shipped(wasm);
  const buildId = hashOf([whole, moved]).slice(0, 8);
  runBinaryen('wasm-split', input, [
    ...['-o1', primary, '-o2', secondary, ...(keepsNames ? ['--debuginfo'] : [])],
    ...[`--split-funcs=@${list}`, '--no-placeholders', `--export-prefix=${splitPrefix}${buildId}_`],
  ]);
  return { whole, primary: shipped(readFileSync(primary)), secondary: shipped(readFileSync(secondary)), buildId };
}
