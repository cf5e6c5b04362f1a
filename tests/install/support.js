// What the tests of pages share.
import sirv from 'sirv';
import { expect, onTestFinished } from 'vitest';
import { expectedOutcome, listen } from './project.js';

/** Threads need these. Nothing else does. */
export const isolated = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** Serves a folder until the end of the test. */
export async function serveFolder(path, headers = isolated) {
  const setHeaders = (response) => response.setHeaders(new Map(Object.entries(headers)));
  const server = await listen(sirv(path, { dev: true, setHeaders }));
  onTestFinished(server.close);
  return server;
}

/** Has a page with `<Game>` play once for each set of props of its `<Physics>`. */
export async function expectReactToPlay({ page, errors }, allProps) {
  await page.waitForFunction('globalThis.play');
  for (const props of allProps) {
    const { threads, crate } = expectedOutcome(expect, props.threads ?? 1);
    const outcome = await page.evaluate((props) => globalThis.play(props), props);
    expect({ ...outcome, errors }).toEqual({ threads, crate, instance: crate, bodyCount: 3, errors: [] });
  }
}
