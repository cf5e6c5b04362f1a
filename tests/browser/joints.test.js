import { expect, test } from 'vitest';
import { drawFrame } from './frames.js';
import { step, useSite } from './site.js';

const open = useSite();
const read = (page, name, expression) => page.evaluate(`import('/scenes/${name}.ts').then((it) => ${expression})`);

test('the pointer lifts the cart by a drag joint, and lets it go', async () => {
  const { page, errors } = await open('joints');
  await drawFrame(page);
  const jointCount = () => page.evaluate(() => world.jointCount);
  const before = await jointCount();
  await page.mouse.move(251, 217);
  await page.mouse.down();
  await page.mouse.move(251, 170);
  await step(page, 90);
  expect(await jointCount()).toBe(before + 1);
  expect((await read(page, 'joints', 'it.cart.getPosition()')).y).toBeGreaterThan(1);
  await page.mouse.up();
  expect(await jointCount()).toBe(before);
  expect(errors).toEqual([]);
});
