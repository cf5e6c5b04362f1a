import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { catalogue } from '../../examples/site/catalogue.ts';
import { drawFrame } from './frames.js';
import { step, useSite } from './site.js';

const open = useSite();

test('every example file is in the menu', () => {
  const files = readdirSync(new URL('../../examples/scenes', import.meta.url));
  expect(catalogue.map(({ name }) => `${name}.ts`).sort()).toEqual(files.sort());
});

test.each(catalogue.slice(1).map(({ name }) => name))('the %s example draws without an error', async (name) => {
  const { page, errors } = await open(name);
  await step(page, 240);
  const picture = await drawFrame(page);
  expect(errors).toEqual([]);
  // The bare stage has no vivid pixel.
  expect(picture.vivid).toBeGreaterThan(0.001);
  expect(await page.textContent('#step-time')).toMatch(/^\d+\.\d+ ms$/);
});

test('the stacks fall asleep standing, and the helper draws them', async () => {
  const { page, errors } = await open('stacking');
  await step(page, 600);
  expect(await page.evaluate(() => world.awakeCount)).toBe(0);
  const heightAt = (x) => page.evaluate((x) => world.castRay([x, 20, 0], [0, -1, 0]).point.y, x);
  expect(await heightAt(4)).toBeCloseTo(24 * 0.4, 0);
  expect(await heightAt(8.5)).toBeCloseTo(8, 0);

  const blocks = await drawFrame(page);
  await page.getByText('Show colliders').dispatchEvent('click');
  const colliders = await drawFrame(page);
  expect(colliders.checksum).not.toBe(blocks.checksum);
  expect(errors).toEqual([]);
});
