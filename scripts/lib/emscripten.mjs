import { join } from 'node:path';
import { attempt, cached, fromCondaForge, installOnce } from './installers.mjs';
import { Failure, prependToPath, run, versionOf, which } from './process.mjs';

const version = '4.0.9';
const oldestMajor = 4;
const emsdkName = `emsdk-${version}`;

async function useCondaForge() {
  const emscripten = await fromCondaForge(`emscripten-${version}`, [`emscripten=${version}`]);
  // That package comes with Binaryen 117, whose wasm-opt rejects the flags of an -O3 link.
  const binaryen = emscripten && (await fromCondaForge('binaryen-121', ['binaryen=121']));
  if (!binaryen) return false;
  prependToPath(join(emscripten, 'bin'));
  process.env.EM_BINARYEN_ROOT = binaryen;
  return true;
}

async function useEmsdk() {
  const install = async (folder) => {
    await run('git', ['clone', '--depth=1', '--branch', version, 'https://github.com/emscripten-core/emsdk', folder]);
    for (const action of ['install', 'activate']) await run(join(folder, 'emsdk'), [action, version]);
  };
  const emsdk = await attempt(installOnce(emsdkName, install));
  if (emsdk) prependToPath(join(emsdk, 'upstream/emscripten'));
  return emsdk !== undefined;
}

/** Puts a new enough `emcc` on PATH: the user's own, else conda-forge's, else the official SDK's. */
export async function useEmscripten() {
  if (which('emcc') && versionOf('emcc')?.[0] >= oldestMajor) return;
  if (!cached(emsdkName) && (await useCondaForge())) return;
  if (await useEmsdk()) return;
  throw new Failure(
    `Emscripten ${oldestMajor} or newer is needed. Put emcc on PATH, or install micromamba (or git and Python 3, ` +
      'for emsdk) and run this again.',
  );
}
