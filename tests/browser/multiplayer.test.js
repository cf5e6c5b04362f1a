import { expect, test } from 'vitest';
import { buildMultiplayer } from '../../scripts/multiplayer.mjs';
import { startExample } from '../net/processes.js';
import { useChromium } from './chromium.js';

const open = useChromium();

/** Has the page compile its shaders, but fill no pixels, and at ten frames a second. Software would take a minute. */
function drawLess() {
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback) => setTimeout(() => request(callback), 100);
  for (const call of ['clear', 'drawElements', 'drawElementsInstanced'])
    WebGL2RenderingContext.prototype[call] = () => {};
}

test('the multiplayer example has a character for each tab, in one process with no Redis', async () => {
  const { url } = await startExample(await buildMultiplayer('multiplayer-page'));
  const options = { viewport: { width: 160, height: 120 }, initScript: drawLess };
  const first = await open(url, options);
  await first.page.getByText('Players: 1. Props: 94.').waitFor();
  const second = await open(url, options);
  for (const { page } of [first, second]) await page.getByText('Players: 2. Props: 94.').waitFor();
  await second.page.close();
  await first.page.getByText('Players: 1. Props: 94.').waitFor();
  expect([...first.errors, ...second.errors]).toEqual([]);
});
