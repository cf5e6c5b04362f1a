import { expect, test } from 'vitest';
import { drawFrame } from './frames.js';
import { step, useSite } from './site.js';

const open = useSite();

test('the belt fills the pond with whole crates, and a grenade breaks those in the yard', async () => {
  const { page, errors } = await open('playground');
  const read = (expression) =>
    page.evaluate(`import('/scenes/playground.ts').then(({ crates, splinters, grenades }) => ${expression})`);
  const floating = async () =>
    (await read('[...crates].map((crate) => crate.getPosition())')).filter(
      ({ x, y }) => x > 2 && Math.abs(y - 1.3) < 0.2,
    );

  const atFirst = (await floating()).length;
  await step(page, 480);
  expect((await floating()).length).toBeGreaterThanOrEqual(atFirst + 4);
  expect(await read('splinters.count')).toBe(0);

  await page.keyboard.press('KeyG');
  expect(await read('grenades.count')).toBe(1);
  await step(page, 300);
  expect(await read('grenades.count')).toBe(0);
  expect(await read('splinters.count')).toBeGreaterThanOrEqual(16);
  expect(errors).toEqual([]);
});

test('the character rides the belt into the pond, and jumps up through a ledge and drops again', async () => {
  const { page, errors } = await open('playground');
  const withHero = (expression) => page.evaluate(`import('/scenes/playground.ts').then(({ hero }) => ${expression})`);
  await withHero('hero.setPosition([-0.2, 1.4, -2.5])');
  await step(page, 180);
  expect(await withHero('hero.waterDepth')).toBeCloseTo(1, 1);

  await withHero('hero.setPosition([-3.5, 1.2, -6.5])');
  await step(page, 10);
  await page.keyboard.down('Space');
  await drawFrame(page);
  await page.keyboard.up('Space');
  await step(page, 90);
  expect(await withHero('hero.getPosition().y')).toBeCloseTo(2.575, 1);
  await page.keyboard.press('KeyC');
  await step(page, 60);
  expect(await withHero('hero.getPosition().y')).toBeCloseTo(1.2, 1);
  expect(errors).toEqual([]);
});
