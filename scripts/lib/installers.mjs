// The ways a missing tool is fetched. Everything but apt installs into the user's cache and needs no privileges.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from './files.mjs';
import { toolCache } from './paths.mjs';
import { announce, Failure, run, which } from './process.mjs';

const marker = (name) => join(toolCache, name, '.complete');

/** The cache folder `name`, if an installation into it has been completed. */
export const cached = (name) => (existsSync(marker(name)) ? join(toolCache, name) : undefined);

/** Fills the cache folder `name` by calling `install`, once. An interrupted installation is started again. */
export async function installOnce(name, install) {
  const folder = join(toolCache, name);
  if (cached(name)) return folder;
  await withLock(folder, async () => {
    if (cached(name)) return;
    announce(`Installing ${name} into ${toolCache}`);
    rmSync(folder, { recursive: true, force: true });
    await install(folder);
    writeFileSync(marker(name), '');
  });
  return folder;
}

/** Resolves to undefined where a way of installing fails, so that the next can be tried. */
export async function attempt(installation) {
  try {
    return await installation;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(error.message);
    return undefined;
  }
}

/** The prefix `name` holding the conda-forge `packages`, or undefined if they cannot be had. */
export async function fromCondaForge(name, packages) {
  const conda = which('micromamba', 'mamba', 'conda');
  if (!conda) return cached(name);
  const create = (prefix) =>
    run(conda, ['create', '--yes', '--quiet', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
  return attempt(installOnce(name, create));
}

/** Installs Debian packages when running as root, as in a container. Resolves to whether it did. */
export async function fromApt(packages) {
  if (process.getuid?.() !== 0 || !which('apt-get')) return false;
  announce(`Installing ${packages.join(', ')} with apt`);
  const options = { quiet: true, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  await attempt(run('apt-get', ['update'], options));
  const install = run('apt-get', ['install', '--yes', '--no-install-recommends', ...packages], options);
  return (await attempt(install.then(() => true))) ?? false;
}
