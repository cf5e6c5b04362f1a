// Serves the repository through Vite and opens its pages in Chromium. Pages import `three` and `@engine/*` by name.
//
//   const browser = useBrowser();
//   test('...', async () => {
//     const { page, errors } = await browser.open('/tests/browser/page.html');
//     ...
//     expect(errors).toEqual([]);
//   });
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'vite';
import { afterAll, beforeAll } from 'vitest';
import { root } from '../../scripts/lib/paths.mjs';
import { sourceAliases } from '../../scripts/lib/source-aliases.mjs';
import { useChromium } from './chromium.js';

export const repositoryConfig = { configFile: false, root, resolve: { alias: sourceAliases } };

/** Gives a test file a server and a browser. `viteConfig` overrides the default of serving the repository's root. */
export function useBrowser(viteConfig = repositoryConfig) {
  let cacheDir;
  let server;
  const open = useChromium();

  beforeAll(async () => {
    cacheDir = mkdtempSync(join(tmpdir(), 'engine-vite-'));
    server = await createServer({
      cacheDir,
      logLevel: 'warn',
      // Finding a dependency late, or seeing a file change, would reload the page under a test.
      optimizeDeps: { noDiscovery: true },
      server: { host: '127.0.0.1', port: 0, watch: null, hmr: false },
      ...viteConfig,
    });
    await server.listen();
  });

  afterAll(async () => {
    await server?.close();
    rmSync(cacheDir, { recursive: true, force: true });
  });

  return { open: (path, options) => open(new URL(path, server.resolvedUrls.local[0]).href, options) };
}
