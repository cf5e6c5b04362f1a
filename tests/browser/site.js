import { join } from 'node:path';
import { fileOf } from '../../examples/site/catalogue.ts';
import { root } from '../../scripts/lib/paths.mjs';
import { holdFrames } from './frames.js';
import { useBrowser } from './harness.js';

/** Serves the examples site, and returns a function that opens an example with its `world` as a global. */
export function useSite() {
  const browser = useBrowser({ root: join(root, 'examples') });
  return async (name, viewport) => {
    const opened = await browser.open(name === 'demo' ? '/' : `/?example=${name}`, {
      initScript: holdFrames,
      viewport,
    });
    // As text, because vitest rewrites an `import()` that it can see.
    await opened.page.evaluate(`import('/scenes/${fileOf(name)}').then(({ world }) => { window.world = world; })`);
    return opened;
  };
}

export const step = (page, count) =>
  page.evaluate((count) => {
    for (let i = 0; i < count; i++) world.fixedStep();
    world.sync();
  }, count);
