import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { author, authorGLB, boxOf, locked, unitBox } from '../../packages/gltf/test/authoring.js';
import { drawFrame } from './frames.js';
import { emptyFile, slabFile } from './level-files.js';
import { step, useSite } from './site.js';

const open = useSite();

/** Drops a file, with any others, on the page and resolves to the message that the page ends with. */
async function drop(page, name, bytes, others = {}) {
  await page.evaluate(
    (files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    Object.entries({ ...others, [name]: bytes }).map(([name, bytes]) => [name, [...bytes]]),
  );
  await expect.poll(() => page.textContent('#message'), { timeout: 60_000 }).not.toMatch(/^Loading/);
  return page.textContent('#message');
}

/** The heights of the dynamic bodies. */
const propHeights = (page) =>
  page.evaluate(`import('/@id/@engine/three').then(({ sphere }) =>
    world.overlap(sphere(500), [0, 0, 0]).filter((body) => body.type === 'dynamic').map((body) => body.getPosition().y))`);

test('the demo pours 5,000 props, draws them, settles, and wakes at a click', async () => {
  const viewport = { width: 640, height: 480 };
  const { page, errors } = await open('demo', viewport);
  const empty = await drawFrame(page);
  // The pour is random, so it is seeded to make a failure repeatable.
  await page.evaluate(() => {
    let state = 1;
    Math.random = () => {
      state = (state * 48271) % 2147483647;
      return state / 2147483647;
    };
  });

  await step(page, 60);
  for (let second = 0; second < 90 && (await page.evaluate(() => world.awakeCount)) > 0; second++) await step(page, 60);
  await page.evaluate(() => world.update(1 / 60));
  const settled = await drawFrame(page);
  expect(await page.textContent('#awake')).toBe('0');
  expect(await page.textContent('#matrices')).toBe('0');
  expect(settled.vivid).toBeGreaterThan(empty.vivid + 0.03);

  const heights = await propHeights(page);
  expect(heights).toHaveLength(5000);
  const courtyardFloor = 0.4;
  expect(Math.min(...heights)).toBeGreaterThan(courtyardFloor);

  await page.mouse.click(viewport.width / 2, 0.62 * viewport.height);
  await step(page, 1);
  expect(await page.evaluate(() => world.awakeCount)).toBeGreaterThan(0);
  expect(errors).toEqual([]);
}, 240_000);

test('a dropped .glb becomes the level, whatever its size, place and compression', async () => {
  const { page, errors } = await open('demo');
  for (const file of [
    { size: 0.02, position: [0, 0, 0] },
    { size: 4000, position: [1e5, -3000, 0], compression: 'draco' },
    { size: 10, position: [0, 50, -200], compression: 'meshopt' },
  ]) {
    expect(await drop(page, 'slab.glb', await slabFile(file))).toBe('slab.glb: 12 triangles');
    await step(page, 120);
    // Levels are scaled to 30 m, which puts the top of the slab at 3 m.
    const lowest = Math.min(...(await propHeights(page)));
    expect(lowest).toBeGreaterThan(3);
    expect(lowest).toBeLessThan(3.2);
  }
  expect((await drawFrame(page)).vivid).toBeGreaterThan(0.001);
  expect(errors).toEqual([]);
});

test('a bad file is reported as text and the level stays', async () => {
  const { page, errors } = await open('demo');
  await step(page, 30);
  const before = await page.evaluate(() => world.bodyCount);
  const slab = await slabFile({ size: 1, position: [0, 0, 0] });

  const text = new TextEncoder().encode('These are my notes, not a model.');
  expect(await drop(page, '<b>notes</b>.glb', text)).toBe('Could not use <b>notes</b>.glb: it is not a glTF file');
  expect(await drop(page, 'empty.glb', await emptyFile())).toMatch(/^Could not use empty.glb: it has no triangles/);
  expect(await drop(page, 'cut.glb', slab.subarray(0, slab.length - 100))).toMatch(/^Could not use cut.glb: /);

  expect(await page.evaluate(() => world.bodyCount)).toBe(before);
  expect(errors).toEqual([]);
});

test("a dropped file's own physics plays at its true size, and a malformed one changes nothing", async () => {
  const { page, errors } = await open('demo');
  const crate = (name, translation) => ({
    name,
    translation,
    mesh: new BoxGeometry(),
    motion: {},
    collider: { shape: unitBox },
  });
  const { json, binary } = author([
    { mesh: new BoxGeometry(8, 1, 8), collider: { shape: boxOf(8, 1, 8) } },
    crate('Falling', [-2, 4, 0]),
    crate('Hanging', [2, 4, 0]),
    { translation: [2, 4, 0], joint: { to: 'Hanging', limits: [locked('linear', 0, 1, 2)] } },
  ]);
  json.buffers[0].uri = 'buffers%2Fthe%20yard.bin';
  const model = Buffer.from(JSON.stringify(json));
  const heights = async () => (await propHeights(page)).sort((a, b) => a - b);

  expect(await drop(page, 'yard.gltf', model)).toMatch(/^Could not use yard.gltf: it needs the yard.bin/);
  expect(await drop(page, 'yard.gltf', model, { 'the yard.bin': binary })).toBe('yard.gltf: 3 bodies, 1 joint');
  await step(page, 120);
  const [fallen, hanging, ...others] = await heights();
  expect(hanging - fallen).toBeCloseTo(3, 1);
  expect(others).toEqual([]);
  expect((await drawFrame(page)).vivid).toBeGreaterThan(0.01);

  const malformed = authorGLB([{ ...crate('<i>Crate</i>', [0, 0, 0]), motion: { mass: -1 } }]);
  expect(await drop(page, 'bad.glb', malformed)).toMatch(/^Could not use bad.glb: .*'<i>Crate<\/i>'.*motion.mass/);
  expect(await page.evaluate(() => world.bodyCount)).toBe(4);

  await page.getByText('Play again').dispatchEvent('click');
  await expect.poll(async () => (await heights())[0], { timeout: 60_000 }).toBeCloseTo(hanging, 1);
  expect(errors).toEqual([]);
});
