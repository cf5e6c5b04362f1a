// The tools of Binaryen, which Emscripten comes with, for the rewrites that follow the link.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Failure, outputOf } from './process.mjs';

/** The features of `wasmOptions` in native/CMakeLists.txt, those that Clang uses by default, and empty table slots. */
const features = [
  ...['simd', 'bulk-memory', 'nontrapping-float-to-int', 'threads'],
  ...['sign-ext', 'mutable-globals', 'multivalue', 'reference-types'],
].map((feature) => `--enable-${feature}`);

/** Runs a tool on the module in the file `input`, and returns what it prints. */
export function runBinaryen(tool, input, args) {
  const folder = process.env.EM_BINARYEN_ROOT ?? outputOf('em-config', ['BINARYEN_ROOT']).trim();
  const program = join(folder, 'bin', tool);
  const { status, stdout, stderr, error } = spawnSync(program, [input, ...features, ...args], {
    encoding: 'utf8',
    // A call graph is megabytes long.
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Failure(`${program} failed on ${input}:\n${error?.message ?? stderr}`);
  return stdout;
}
