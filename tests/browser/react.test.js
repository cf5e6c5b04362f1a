import { expect, test } from 'vitest';
import siteConfig from '../../examples/vite.config.mjs';
import { repositoryConfig, useBrowser } from './harness.js';

const browser = useBrowser({ ...repositoryConfig, optimizeDeps: { ...siteConfig.optimizeDeps, noDiscovery: true } });

/** Waits until twenty of the browser's frames have passed with none drawn, and returns the crate's drawn height. */
const heightAtRest = (page) =>
  page.evaluate(async () => {
    for (let quiet = 0; quiet < 20; ) {
      const before = seen.frames;
      await new Promise(requestAnimationFrame);
      quiet = seen.frames === before ? quiet + 1 : 0;
    }
    return seen.crate.object.position.y;
  });

test.each(['', '?worker'])('a canvas on demand draws only while something is awake%s', async (query) => {
  const { page, errors } = await browser.open(`/tests/browser/react.html${query}`);
  await page.waitForFunction(() => window.seen?.crate);
  expect(await heightAtRest(page)).toBeCloseTo(0.7, 5);

  await page.evaluate(() => show({ debug: true }));
  await page.waitForFunction(() => seen.world.awakeCount === 0);
  expect(await heightAtRest(page)).toBeCloseTo(0.5, 2);

  // Nothing tells React or Fiber of this.
  await page.evaluate(() => seen.crate.applyImpulse([2, 0, 0]));
  await page.waitForFunction(() => seen.crate.object.position.x > 0.3);
  expect(await heightAtRest(page)).toBeCloseTo(0.5, 2);

  await page.evaluate(() => {
    window.lastCrate = seen.crate;
    window.lastWorld = seen.world;
    root.unmount();
  });
  await page.waitForFunction(() => lastCrate.isRemoved);
  await expect.poll(() => page.evaluate(() => lastWorld.bodyCount).catch(String)).toMatch(/disposed/);
  expect(errors).toEqual([]);
});
