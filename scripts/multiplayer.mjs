// Bundles the multiplayer example from the packages' source: a server for Node, and beside it the page that it serves.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from './lib/files.mjs';
import { buildFolder, root } from './lib/paths.mjs';
import { sourceAliases } from './lib/source-aliases.mjs';

const source = join(root, 'examples/multiplayer');

const aliases = {
  name: 'source-aliases',
  setup(bundler) {
    for (const { find, replacement } of sourceAliases) {
      bundler.onResolve({ filter: find }, ({ path }) => ({ path: path.replace(find, replacement) }));
    }
  },
};

/** Builds into `build/<name>`, and resolves to the server's script. */
export async function buildMultiplayer(name = 'multiplayer') {
  const { build } = await import('esbuild');
  const folder = join(buildFolder, name);
  const common = { bundle: true, format: 'esm', plugins: [aliases], logLevel: 'warning' };
  const server = join(folder, 'server.mjs');
  await withLock(folder, async () => {
    await Promise.all([
      build({
        ...common,
        entryPoints: [join(source, 'server.ts')],
        outfile: server,
        platform: 'node',
        packages: 'external',
      }),
      build({ ...common, entryPoints: [join(source, 'page.ts')], outfile: join(folder, 'public/page.js') }),
    ]);
    copyFileSync(join(source, 'index.html'), join(folder, 'public/index.html'));
  });
  return server;
}
