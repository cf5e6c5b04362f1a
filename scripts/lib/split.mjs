// The engine is linked as one module, and Binaryen's wasm-split then moves the code that most programs never run to
// secondary modules. The memory, the data and every export stay in the primary module. It calls what has moved through
// slots of its table, which are empty until a secondary module is instantiated over it.
// packages/core/src/runtime/secondary.ts does that.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBinaryen } from './binaryen.mjs';
import { hashOf } from './files.mjs';
import { nativeFiles, root } from './paths.mjs';
import { Failure } from './process.mjs';
import { exportsOf, stripped, withAnyTableSize, withExportAlias } from './wasm-binary.mjs';

/** The primary module has an export that is named with this, and then the build's id. */
const splitPrefix = '_split_';

/**
 * Each secondary module, by the ways into it. A world that has not linked the module must take none of them.
 *
 * - `abi` is the start of the names of the files in native/abi whose exports move.
 * - `cuts` are the functions that the rest of the engine calls directly. Each must be marked `noinline`.
 * - `pointedTo` matches the functions that are called by pointer, such as jobs and virtual methods.
 */
const secondaries = {
  particles: {
    abi: 'particles',
    cuts: ['engine::Particles::step'],
    pointedTo: /engine::Jobs::forEachRange<engine::(particles|Particles)::/,
  },
  replication: { abi: 'replica', pointedTo: /::(writeUpdate|applyUpdate)\\28/ },
  saving: { abi: 'saving' },
  xpbd: {
    cuts: ['engine::GroupSolver::project', 'engine::GroupSolver::solveVelocities'],
    pointedTo: /engine::GroupSolver::(predict|project|solveVelocities|finalRelax)\\28/,
  },
};

/** Reads the output of `wasm-opt --print-call-graph`. `names` is in the order of the module's functions. */
function parseCallGraph(text) {
  const all = (pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));
  const names = all(/^ {2}"(.*)" \[style="filled", fillcolor/gm).flat();
  const callees = new Map(names.map((name) => [name, []]));
  for (const [caller, callee] of all(/^ {2}"(.*)" -> "(.*)";/gm)) callees.get(caller).push(callee);
  return { names, callees, table: all(/^ {2}"(.*)" \[style="filled, rounded"\]/gm).flat() };
}

/** Returns the names of the exports in the files of native/abi whose names begin with `start`. */
function exportsIn(start) {
  const files = nativeFiles().filter((path) => path.startsWith(`native/abi/${start}`));
  const source = files.map((path) => readFileSync(join(root, path), 'utf8')).join('\n');
  return Array.from(source.matchAll(/^ENGINE_.*\n[^(]*\b(\w+)\(/gm), (match) => match[1]);
}

/** Finds the ways into a secondary module: its exports' names, and the names of the other functions. */
function entriesOf({ abi, cuts = [], pointedTo }, { names, table }) {
  const cutNames = cuts.map((cut) => {
    // Binaryen writes a name's opening parenthesis as an escape.
    const name = names.find((each) => each.startsWith(`${cut}\\28`));
    if (!name) throw new Failure(`The build cuts the wasm at ${cut}(), which is gone or has been inlined.`);
    return name;
  });
  // Binaryen merges equal functions under one name, so a function with two slots may serve the core as well.
  const slots = table.filter((name) => pointedTo?.test(name) && table.indexOf(name) === table.lastIndexOf(name));
  return { exports: abi ? exportsIn(abi) : [], cuts: cutNames, slots };
}

/** Returns, for each secondary module, the names of the functions that only its entries lead to. */
function assignFunctions(graph, exported) {
  const entries = Object.values(secondaries).map((secondary) => entriesOf(secondary, graph));
  const [exports, cuts, slots] = ['exports', 'cuts', 'slots'].map((kind) => entries.flatMap((each) => each[kind]));
  const functionOf = (name) => graph.names[exported.get(name)];
  const reachedFrom = (roots) => {
    const reached = new Set(roots);
    for (const caller of reached) {
      for (const callee of graph.callees.get(caller)) if (!cuts.includes(callee)) reached.add(callee);
    }
    return reached;
  };
  const core = reachedFrom([
    ...[...exported.keys()].filter((name) => !exports.includes(name)).map(functionOf),
    ...graph.table.filter((name) => !slots.includes(name)),
  ]);
  const reached = entries.map((own) => reachedFrom([...own.exports.map(functionOf), ...own.cuts, ...own.slots]));
  // What two secondary modules share stays in the core, so that none depends on another.
  return Object.keys(secondaries).map((name, i) => [
    name,
    [...reached[i]].filter((each) => !core.has(each) && reached.every((other, j) => j === i || !other.has(each))),
  ]);
}

/**
 * Splits a module that has its functions' names, working in `folder`. Returns the `whole` module, its `primary` part,
 * its `secondaries` by name, and the `buildId` that they share.
 */
export function split(wasm, { folder, keepsNames }) {
  const [input, list, primary] = ['whole.wasm', 'moved.txt', 'primary.wasm'].map((name) => join(folder, name));
  writeFileSync(input, wasm);
  const graph = runBinaryen('wasm-opt', input, ['--print-call-graph', '--quiet']);
  const moved = assignFunctions(parseCallGraph(graph), exportsOf(wasm));
  const manifest = moved.map((lines) => `${lines.flat().join('\n')}\n`).join('\n');
  writeFileSync(list, manifest);

  const shipped = (bytes) => (keepsNames ? bytes : stripped(bytes));
  const whole = shipped(wasm);
  const buildId = hashOf([whole, manifest]).slice(0, 8);
  const prefix = join(folder, 'secondary-');
  runBinaryen('wasm-split', input, [
    ...['--multi-split', `--manifest=${list}`, `--out-prefix=${prefix}`, '-o', primary],
    ...(keepsNames ? ['--debuginfo'] : []),
  ]);
  // Each split lengthens the table, after the earlier modules have been written.
  const secondaryNamed = (name) => withAnyTableSize(shipped(readFileSync(`${prefix}${name}.wasm`)));
  return {
    whole,
    primary: withExportAlias(shipped(readFileSync(primary)), 'argumentBufferLength', `${splitPrefix}${buildId}`),
    secondaries: Object.fromEntries(moved.map(([name]) => [name, secondaryNamed(name)])),
    buildId,
  };
}
