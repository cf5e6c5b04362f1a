import { expect, test } from 'vitest';
import { drawFrame } from './frames.js';
import { step, useSite } from './site.js';

const open = useSite();

test('the keys walk the character up the terraces, and make it jump', async () => {
  const { page, errors } = await open('character');
  const feet = () => page.evaluate(`import('/scenes/character.ts').then(({ hero }) => hero.getPosition())`);
  async function hold(key, steps) {
    await page.keyboard.down(key);
    await drawFrame(page);
    await page.keyboard.up(key);
    await step(page, steps);
  }
  await hold('KeyS', 75);
  const top = await feet();
  expect(top.y).toBeCloseTo(2.4, 2);
  await hold('Space', 20);
  expect((await feet()).y).toBeGreaterThan(top.y + 1);

  // It walks off the wall, and starts again inside.
  await hold('KeyS', 100);
  await hold('KeyX', 1);
  const { x, y, z } = await feet();
  expect(Math.hypot(x, z)).toBeLessThan(15);
  expect(y).toBeGreaterThan(0.39);
  expect(errors).toEqual([]);
});

test('on a phone the arrows are large and in order, and the open list of examples keeps its keys and its width', async () => {
  const viewport = { width: 360, height: 640 };
  const { page, errors } = await open('character', viewport);
  const boxOf = (name) => page.getByRole('button', { name }).boundingBox();
  const [left, up, down, right, jump] = await Promise.all(['←', '↑', '↓', '→', 'Jump'].map(boxOf));
  for (const { x, y, width, height } of [left, up, down, right, jump]) {
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
    expect(y).toBeGreaterThan(viewport.height / 2);
    expect(x + width).toBeLessThanOrEqual(viewport.width);
  }
  expect([left.x < down.x, down.x < right.x, up.x === down.x, up.y < down.y]).not.toContain(false);

  const isTaken = (code) =>
    page.evaluate((code) => !dispatchEvent(new KeyboardEvent('keydown', { code, cancelable: true })), code);
  expect([await isTaken('ArrowDown'), await isTaken('Space')]).toEqual([true, true]);
  await page.getByText('All examples').dispatchEvent('click');
  expect([await isTaken('ArrowDown'), await isTaken('Space')]).toEqual([false, false]);
  expect((await page.locator('#tiles li').first().boundingBox()).width).toBeGreaterThan(0.7 * viewport.width);
  expect(errors).toEqual([]);
});
