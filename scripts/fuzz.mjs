// Runs the libFuzzer targets of native/tests/fuzz, under ASan and UBSan. What each has learnt stays in build/fuzz.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildWasm } from './build.mjs';
import { testNode } from './check.mjs';
import { compile, inBuildFolder } from './lib/cmake.mjs';
import { root } from './lib/paths.mjs';
import { announce, Failure, run } from './lib/process.mjs';
import { useTool } from './lib/tools.mjs';

const nativeTargets = ['hull', 'mesh', 'heightfield', 'baked', 'decomposition'];
const targets = [...nativeTargets, 'save'];
const found = join(root, 'native/tests/fuzz/found');

/** `args` name targets, all by default. Those that begin with a dash are libFuzzer's. */
export async function fuzz(args = []) {
  const flags = args.filter((arg) => arg.startsWith('-'));
  const chosen = args.filter((arg) => !flags.includes(arg));
  if (chosen.some((name) => !targets.includes(name))) throw new Failure(`The targets are: ${targets.join(', ')}`);
  const wanted = chosen.length > 0 ? chosen : targets;
  const native = wanted.filter((name) => nativeTargets.includes(name));
  if (native.length > 0) await fuzzNatively(native, flags);
  if (wanted.includes('save')) await fuzzSaves();
}

/** Most of the reader of saves is TypeScript, so its target runs in Node. The engine's assertions check every index. */
async function fuzzSaves() {
  await buildWasm(['--checked'], { packageNames: ['core', 'particles'] });
  announce('Fuzzing save');
  process.env.ENGINE_FUZZ_RUNS ??= '10000';
  await testNode(['tests/saving/fuzz.test.js']);
}

async function fuzzNatively(names, flags) {
  const options = [`-DCMAKE_CXX_COMPILER=${await useTool('fuzzer')}`, '-DENGINE_FUZZ=ON', '-DENGINE_SANITIZE=ON'];
  const folder = await inBuildFolder('fuzz', { options }, (folder) => compile(folder).then(() => folder));
  for (const target of names) {
    announce(`Fuzzing ${target}`);
    const corpus = join(folder, 'corpus', target);
    for (const path of [corpus, found]) mkdirSync(path, { recursive: true });
    const defaults = ['-max_total_time=120', '-timeout=20', '-max_len=2048', '-len_control=0', '-verbosity=0'];
    const output = ['-print_final_stats=1', '-print_funcs=0', `-artifact_prefix=${found}/${target}-`];
    await run(join(folder, 'native/engine_fuzz'), [`--target=${target}`, ...defaults, ...output, ...flags, corpus]);
  }
}
