import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, inject } from 'vitest';
import { installed, listen, runIn } from './project.js';

/** The registry is empty, so other people's packages are named by their folders in the checkout. */
const offline = (commands) =>
  commands.replace(/^npm install .*/gm, (line) => {
    const named = line.replace(/(?<= )(three|vite|vitest)(?= |$)/g, (name) => installed(name));
    return line.includes('gltf') ? `${named} ${installed('draco3dgltf')}` : named;
  });

/**
 * Gives a test file a folder, `home`, that has nothing but `engine-packs`. `shell(folder, commands)` runs commands as
 * the manual gives them.
 */
export function useEmptyFolder() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'engine-home-')));
  symlinkSync(dirname(inject('project').tarballs.core), join(home, 'engine-packs'));
  let registry;
  beforeAll(async () => {
    registry = await listen();
  });
  afterAll(() => {
    registry?.close();
    rmSync(home, { recursive: true });
  });

  const shell = (folder, commands) =>
    runIn(folder, 'bash', ['-ec', offline(commands)], {
      npm_config_registry: registry.url,
      npm_config_cache: join(home, '.npm'),
      npm_config_ignore_scripts: 'true',
      npm_config_audit: 'false',
      npm_config_update_notifier: 'false',
      NO_COLOR: '1',
    });
  return { home, shell };
}
