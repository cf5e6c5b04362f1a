import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { catalogue, fileOf } from '../../examples/site/catalogue.ts';
import { drawFrame } from './frames.js';
import { step, useSite } from './site.js';

const open = useSite();

test('every example file is in the menu', () => {
  const files = readdirSync(new URL('../../examples/scenes', import.meta.url));
  expect(catalogue.map(({ name }) => fileOf(name)).sort()).toEqual(files.sort());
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

test('on the tabletop, every domino falls, the tower and the coins stand, and all can be set up again', async () => {
  const { page, errors } = await open('tabletop');
  const heightAt = (x, z) => page.evaluate(([x, z]) => world.castRay([x, 1, z], [0, -1, 0]).point.y, [x, z]);
  const lastDomino = [0.28, 0.179];
  await step(page, 1800);
  expect(await page.evaluate(() => world.awakeCount)).toBe(0);
  expect(await heightAt(0.45, 0.2)).toBeGreaterThan(0.99 * 18 * 0.015);
  expect(await heightAt(0.16, 0.42)).toBeGreaterThan(0.97 * 30 * 0.002);
  expect(await heightAt(...lastDomino)).toBeLessThan(0.024);

  await page.getByText('Set up again').dispatchEvent('click');
  expect(await heightAt(...lastDomino)).toBeCloseTo(0.048, 3);
  expect(errors).toEqual([]);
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
