// Runs clang-tidy over the engine. Tests are left to the compiler's warnings: parsing Google Test once per file
// would take longer than everything else in `npm test`. A file is checked again only when its content changes,
// or that of a header it reaches.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inBuildFolder, jobCount } from './lib/cmake.mjs';
import { hashOf, holds, writeIfChanged } from './lib/files.mjs';
import { buildFolder, nativeFiles, root } from './lib/paths.mjs';
import { Failure, run } from './lib/process.mjs';
import { useTool } from './lib/tools.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');

/** `path` and every project header that it includes, directly or not. */
function filesReachedFrom(path) {
  const reached = new Set([path]);
  for (const file of reached) {
    for (const [, header] of read(file).matchAll(/^#include "(.+?)"/gm)) {
      if (existsSync(join(root, 'native', header))) reached.add(`native/${header}`);
    }
  }
  return [...reached];
}

export async function tidy() {
  const clangTidy = await useTool('clang-tidy');
  const database = await inBuildFolder('native', {}, (folder) => folder);
  const waiting = nativeFiles().filter((path) => path.endsWith('.cpp') && !path.startsWith('native/tests/'));
  const total = waiting.length;
  let failed = 0;

  async function work() {
    for (let path = waiting.pop(); path; path = waiting.pop()) {
      const stamp = join(buildFolder, 'tidy', `${path}.passed`);
      const hash = hashOf(['.clang-tidy', 'native/CMakeLists.txt', ...filesReachedFrom(path)].map(read));
      if (holds(stamp, hash)) continue;
      await run(clangTidy, ['--quiet', '-p', database, path], { quiet: true }).then(
        () => writeIfChanged(stamp, hash),
        () => failed++,
      );
    }
  }

  await Promise.all(Array.from({ length: jobCount }, work));
  if (failed > 0) throw new Failure(`clang-tidy found faults in ${failed} of ${total} files.`);
  console.log(`clang-tidy passed ${total} files.`);
}
