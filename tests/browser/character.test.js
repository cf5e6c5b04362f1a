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
  expect(errors).toEqual([]);
});
