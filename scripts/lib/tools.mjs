// Each tool is taken from PATH if it will do, else from conda-forge, else from apt.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium } from './chromium.mjs';
import { fromApt, fromCondaForge } from './installers.mjs';
import { buildFolder } from './paths.mjs';
import { Failure, outputOf, prependToPath, versionOf, which } from './process.mjs';

/** Versions of clang-format disagree about layout, so the project holds to one. */
const clangMajor = 14;

/** That clang-tidy cannot parse the headers of a much newer GCC. */
const condaCompiler = process.platform === 'linux' ? ['gxx=12', 'binutils'] : ['cxx-compiler'];

function hasCMake() {
  const [major, minor] = versionOf('cmake') ?? [];
  return major > 3 || (major === 3 && minor >= 20);
}

/** Asks CMake itself, since only it knows everywhere it looks for a compiler and a library. */
function hasCompilerAndGoogleTest() {
  const folder = join(buildFolder, 'probe');
  const found = outputOf('cmake', ['-S', 'scripts/probe', '-B', folder, '-G', 'Ninja']) !== undefined;
  if (!found) rmSync(folder, { recursive: true, force: true });
  return found;
}

const findClangTool = (name) =>
  [which(`${name}-${clangMajor}`), which(name)].find((path) => path && versionOf(path)?.[0] === clangMajor);

/** Apple's Clang comes without libFuzzer, and Debian's has it in a package of its own. */
const findFuzzingClang = () =>
  [which('clang++'), which(`clang++-${clangMajor}`)].find((path) => {
    const runtimes = path && outputOf(path, ['--print-runtime-dir'])?.trim();
    return runtimes && existsSync(runtimes) && readdirSync(runtimes).some((file) => file.includes('fuzzer'));
  });

const clangTool = (name) => ({
  title: `${name} ${clangMajor}`,
  find: () => findClangTool(name),
  conda: { name: `clang-tools-${clangMajor}`, packages: [`clang-tools=${clangMajor}`, `clangxx=${clangMajor}`] },
  apt: [`${name}-${clangMajor}`],
});

const tools = {
  cmake: {
    title: 'CMake 3.20 or newer',
    find: hasCMake,
    conda: { name: 'cmake', packages: ['cmake'] },
    apt: ['cmake'],
  },
  ninja: {
    title: 'Ninja',
    find: () => which('ninja'),
    conda: { name: 'ninja', packages: ['ninja'] },
    apt: ['ninja-build'],
  },
  compiler: {
    title: 'A C++20 compiler with Google Test',
    find: hasCompilerAndGoogleTest,
    conda: { name: 'compiler', packages: [...condaCompiler, 'gtest'] },
    activate: (prefix) => Object.assign(process.env, { CXX: join(prefix, 'bin/c++'), CMAKE_PREFIX_PATH: prefix }),
    apt: ['g++', 'libgtest-dev'],
  },
  fuzzer: {
    title: 'Clang with libFuzzer',
    find: findFuzzingClang,
    conda: { name: 'fuzzer', packages: [`clangxx=${clangMajor}`, `compiler-rt=${clangMajor}`, ...condaCompiler] },
    apt: [`clang-${clangMajor}`, `libclang-rt-${clangMajor}-dev`],
  },
  'clang-format': clangTool('clang-format'),
  'clang-tidy': clangTool('clang-tidy'),
  redis: { title: 'Redis', find: () => which('redis-server'), apt: ['redis-server'] },
  // conda-forge has no Chromium.
  chromium: { title: 'Chromium or Chrome (or its path in CHROMIUM)', find: findChromium, apt: ['chromium'] },
};

/** Makes sure of a tool, and resolves to what its `find` gives: for a single program, its path. */
export async function useTool(name) {
  const { title, find, conda, activate, apt } = tools[name];
  let found = find();
  const prefix = !found && conda && (await fromCondaForge(conda.name, conda.packages));
  if (prefix) {
    prependToPath(join(prefix, 'bin'));
    activate?.(prefix);
    found = find();
  }
  if (!found && (await fromApt(apt))) found = find();
  if (found) return found;
  const otherwise = conda ? ', or install micromamba and it is fetched for you' : '';
  throw new Failure(`${title} is needed. Install it (on Debian: apt install ${apt.join(' ')})${otherwise}.`);
}
