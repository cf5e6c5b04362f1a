import { expect, test } from 'vitest';
import { courtyardPlugin } from '../../examples/demo/courtyard-plugin.mjs';
import { repositoryConfig, useBrowser } from './harness.js';

const browser = useBrowser({ ...repositoryConfig, plugins: [courtyardPlugin()] });

test('five lines drop instanced crates onto a glTF level, in a real animation loop', async () => {
  const { page, errors } = await browser.open('/tests/browser/snippet.html');
  await page.evaluate(`import('./snippet.js').then((snippet) => { Object.assign(window, snippet); })`);
  await page.waitForFunction(() => [...crates].every((crate) => crate.isSleeping));

  const heights = await page.evaluate(() => [...crates].map((_, i) => crateMesh.instanceMatrix.array[16 * i + 13]));
  expect(heights).toHaveLength(5);
  // A metre crate on the courtyard's floor, which is at 0.4 m.
  for (const height of heights) expect(height).toBeCloseTo(0.9, 1);
  expect(errors).toEqual([]);
});
