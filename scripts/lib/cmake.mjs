import { existsSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { holds, withLock, writeIfChanged } from './files.mjs';
import { buildFolder, root } from './paths.mjs';
import { run, which } from './process.mjs';
import { useTool } from './tools.mjs';

export const jobCount = Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();

/**
 * Configures `build/<name>` and calls `job` with that folder, which no other process touches meanwhile.
 * `wrapper` is a program to configure through, such as emcmake.
 */
export async function inBuildFolder(name, { wrapper, options = [] }, job) {
  await useTool('cmake');
  await useTool('ninja');
  if (!wrapper) await useTool('compiler');
  const folder = join(buildFolder, name);
  const command = [wrapper && which(wrapper), 'cmake', '-S', root, '-B', folder, '-G', 'Ninja'];
  const [program, ...args] = command.filter(Boolean);
  return withLock(folder, async () => {
    // CMake cannot follow a change of toolchain or a moved checkout.
    const stamp = join(folder, 'configured-with');
    if (existsSync(stamp) && !holds(stamp, command.join(' '))) rmSync(folder, { recursive: true });
    await run(program, [...args, ...options], { quiet: true });
    writeIfChanged(stamp, command.join(' '));
    return job(folder);
  });
}

export const compile = (folder) => run('cmake', ['--build', folder, '--parallel', String(jobCount)]);
