import { expect, test } from 'vitest';
import { step, useSite } from './site.js';

const open = useSite();

test('the rewind example stands its tower up again, which then falls the same way', async () => {
  const { page, errors } = await open('rewind');
  const look = () => page.evaluate(() => [world.hash(), world.bodyCount, world.stepCount]);
  const toggle = () => page.getByRole('button', { name: 'Rewind' }).dispatchEvent('click');
  const start = await look();
  await step(page, 160);
  const fallen = await look();
  expect(fallen[1]).toBe(start[1] + 2);

  await toggle();
  await step(page, 50);
  expect(await look()).toEqual(start);
  await toggle();
  await step(page, 160);
  expect(await look()).toEqual(fallen);
  expect(errors).toEqual([]);
});
