// Runs clang-tidy over the engine and its tests. A file is checked again only when its content changes, or that of a
// header it reaches.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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

/**
 * Going through Google Test once for each file would take minutes, so the tests are checked as one. Each keeps its
 * names to itself in a namespace of its own. Returns clang-tidy's arguments.
 */
function joinTests(paths, database) {
  const ownNames = (path, i) => (path.endsWith('_test.cpp') ? `namespace file${i} {` : 'namespace {');
  const text = (path, i) => `// ${path}\n${read(path).replace(/^namespace \{/gm, ownNames(path, i))}`;
  const joined = join(buildFolder, 'tidy', 'tests.cpp');
  writeIfChanged(joined, paths.map(text).join('\n'));
  const commands = JSON.parse(readFileSync(join(database, 'compile_commands.json'), 'utf8'));
  const flags = commands[0].command.match(/(?<= )(-isystem \S+|-std=\S+|-m\S+)/g).flatMap((flag) => flag.split(' '));
  const compiler = [...flags, `-I${join(root, 'native')}`, '-DENGINE_GOLDEN_FILE=""', '-DENGINE_FOUND_FOLDER=""'];
  return ['--checks=-readability-duplicate-include', joined, '--', ...compiler];
}

export async function tidy() {
  const clangTidy = await useTool('clang-tidy');
  const database = await inBuildFolder('native', {}, (folder) => folder);
  const sources = nativeFiles().filter((path) => path.endsWith('.cpp'));
  const tests = sources.filter((path) => path.startsWith('native/tests/'));
  const waiting = sources
    .filter((path) => !tests.includes(path))
    .map((path) => ({ name: path, paths: [path], args: ['-p', database, path] }));
  waiting.push({ name: 'tests', paths: tests, args: joinTests(tests, database) });
  const failed = [];

  async function work() {
    for (let unit = waiting.pop(); unit; unit = waiting.pop()) {
      const stamp = join(buildFolder, 'tidy', `${unit.name}.passed`);
      const hash = hashOf(['.clang-tidy', 'native/CMakeLists.txt', ...filesReachedFrom(unit.paths)].map(read));
      if (holds(stamp, hash)) continue;
      await run(clangTidy, ['--quiet', ...unit.args], { quiet: true }).then(
        () => writeIfChanged(stamp, hash),
        () => failed.push(unit.name),
      );
    }
  }

  await Promise.all(Array.from({ length: jobCount }, work));
  if (failed.length > 0) throw new Failure(`clang-tidy found faults in ${failed.join(', ')}.`);
  console.log(`clang-tidy passed ${sources.length} files.`);
}
