import { expect, test } from 'vitest';
import { drawFrame } from './frames.js';
import { useSite } from './site.js';

const open = useSite();

test('the example runs one scene on threads and in a worker, and keeps the frame times of each', async () => {
  const { page, errors } = await open('parallel', { width: 160, height: 120 });
  for (const way of ['Threads', 'Worker']) {
    await Promise.all([page.waitForNavigation(), page.getByRole('button', { name: way }).dispatchEvent('click')]);
    await page.evaluate(`import('/scenes/parallel.ts').then(({ world }) => { window.world = world; })`);
    expect(await page.evaluate(() => 'paused' in world)).toBe(way === 'Worker');
    while (!(await page.textContent('#frame-times')).match(`${way}: \\d`)) await drawFrame(page);
    await page.evaluate(() => world.fixedStep());
    expect(await page.evaluate(() => [crossOriginIsolated, world.awakeCount > 6000])).toEqual([true, true]);
  }
  expect(await page.textContent('#frame-times')).toMatch(/Threads: [\d.]+ ms of physics.*Worker: [\d.]+ ms of physics/);
  expect(errors).toEqual([]);
});
