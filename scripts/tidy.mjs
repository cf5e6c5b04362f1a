// Runs clang-tidy over the engine and its tests. Nearly all of its time goes to the standard headers and Google Test,
// so files are checked together. They are checked again only when they change, or a header that they reach.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { inBuildFolder, jobCount } from './lib/cmake.mjs';
import { hashOf, holds, writeIfChanged } from './lib/files.mjs';
import { buildFolder, nativeFiles, root } from './lib/paths.mjs';
import { Failure, run } from './lib/process.mjs';
import { useTool } from './lib/tools.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');

/** `paths` and every project header that they include, directly or not. */
function filesReachedFrom(paths) {
  const reached = new Set(paths);
  for (const file of reached) {
    for (const [, header] of read(file).matchAll(/^#include "(.+?)"/gm)) {
      if (existsSync(join(root, 'native', header))) reached.add(`native/${header}`);
    }
  }
  return [...reached];
}

/** Writes `text` as a source file, and returns clang-tidy's arguments for it. */
function joined(name, text, database) {
  const file = join(buildFolder, 'tidy', `${name}.joined.cpp`);
  writeIfChanged(file, text);
  const commands = JSON.parse(readFileSync(join(database, 'compile_commands.json'), 'utf8'));
  const flags = commands[0].command.match(/(?<= )(-isystem \S+|-std=\S+|-m\S+)/g).flatMap((flag) => flag.split(' '));
  const compiler = [...flags, `-I${join(root, 'native')}`, '-DENGINE_GOLDEN_FILE=""', '-DENGINE_FOUND_FOLDER=""'];
  return ['--checks=-readability-duplicate-include', file, '--', ...compiler];
}

/** All the tests as one text, each with its names in a namespace of its own. */
function textOfTests(paths) {
  const ownNames = (path, i) => (path.endsWith('_test.cpp') ? `namespace file${i} {` : 'namespace {');
  return paths.map((path, i) => `// ${path}\n${read(path).replace(/^namespace \{/gm, ownNames(path, i))}`).join('\n');
}

/** Roughly: what a file declares in its unnamed namespaces. */
function privateNamesIn(path) {
  const blocks = read(path).match(/^namespace \{$.*?^\} {2}\/\/ namespace$/gms) ?? [];
  return blocks.join('\n').match(/(?<=^[a-zA-Z[][^(={\n]*?\b)\w+(?=\(| =| \{|\[\]| final)/gm) ?? [];
}

/** Files of one folder whose private names do not clash. */
function groupsOf(paths) {
  const groups = [];
  for (const path of paths) {
    const names = privateNamesIn(path).filter((name) => name !== 'namespace');
    const fits = (group) =>
      dirname(group.paths[0]) === dirname(path) && !names.some((name) => group.names.includes(name));
    const group = groups.find(fits) ?? groups[groups.push({ paths: [], names: [] }) - 1];
    group.paths.push(path);
    group.names.push(...names);
  }
  return groups.map(({ paths }) => paths);
}

export async function tidy() {
  const clangTidy = await useTool('clang-tidy');
  const database = await inBuildFolder('native', {}, (folder) => folder);
  const sources = nativeFiles().filter((path) => path.endsWith('.cpp'));
  const tests = sources.filter((path) => path.startsWith('native/tests/'));
  // CMake's own commands will not do, since they name a precompiled header that may be GCC's.
  const argsFor = (paths) =>
    joined(paths[0], paths.map((path) => `#include "${join(root, path)}"\n`).join(''), database);
  const waiting = groupsOf(sources.filter((path) => !tests.includes(path))).map((paths) => ({
    name: paths[0],
    paths,
    args: argsFor(paths),
  }));
  waiting.push({ name: 'tests', paths: tests, args: joined('tests', textOfTests(tests), database) });
  const failed = [];

  /** A group may fail only for being joined, so its files then speak for themselves. */
  async function check({ name, paths, args }) {
    if (name === 'tests') return run(clangTidy, ['--quiet', ...args], { quiet: true });
    await promisify(execFile)(clangTidy, ['--quiet', ...args]).catch(async () => {
      for (const path of paths) await run(clangTidy, ['--quiet', ...argsFor([path])], { quiet: true });
    });
  }

  async function work() {
    for (let unit = waiting.pop(); unit; unit = waiting.pop()) {
      const stamp = join(buildFolder, 'tidy', `${unit.name}.passed`);
      const hash = hashOf(['.clang-tidy', 'native/CMakeLists.txt', ...filesReachedFrom(unit.paths)].map(read));
      if (holds(stamp, hash)) continue;
      await check(unit).then(
        () => writeIfChanged(stamp, hash),
        () => failed.push(unit.name === 'tests' ? 'the tests' : dirname(unit.name)),
      );
    }
  }

  await Promise.all(Array.from({ length: jobCount }, work));
  if (failed.length > 0) throw new Failure(`clang-tidy found faults in ${[...new Set(failed)].join(', ')}.`);
  console.log(`clang-tidy passed ${sources.length} files.`);
}
