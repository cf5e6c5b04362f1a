// The site as it is published: built, and served from a folder that is not the server's root.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sirv from 'sirv';
import { unzipSync } from 'three/addons/libs/fflate.module.js';
import { build } from 'vite';
import { beforeAll, expect, test } from 'vitest';
import { catalogue, fileOf, subjects } from '../../examples/site/catalogue.ts';
import { writeIfChanged } from '../../scripts/lib/files.mjs';
import { root } from '../../scripts/lib/paths.mjs';
import { useChromium } from '../browser/chromium.js';
import { drawFrame, holdFrames } from '../browser/frames.js';
import { useEmptyFolder } from './empty-folder.js';
import { listen } from './project.js';
import { serveFolder } from './support.js';

const open = useChromium();
const { home, shell } = useEmptyFolder();
let site;

beforeAll(async () => {
  const outDir = join(home, 'served/site');
  await build({ root: join(root, 'examples'), logLevel: 'error', build: { outDir, reportCompressedSize: false } });
  const server = await listen(sirv(join(home, 'served')));
  site = `${server.url}/site/`;
  return server.close;
});

test('each example has a tile under its subject, with its picture, a link that runs it, and its source', async () => {
  const viewport = { width: 1280, height: 900 };
  const { page, errors } = await open(`${site}?example=sensors`, { initScript: holdFrames, viewport });
  await page.locator('#message').waitFor({ state: 'hidden' });
  expect(await page.getAttribute('#source', 'href')).toBe('source.html?example=sensors');
  await page.getByText('All examples').dispatchEvent('click');
  expect(await page.locator('#tiles h3').allInnerTexts()).toEqual(Object.keys(subjects));

  const tiles = await page.$$eval('#tiles li', (tiles) =>
    Promise.all(
      tiles.map(async (tile) => ({
        play: tile.querySelector('.play').search,
        source: tile.querySelector('.source').href,
        hasPicture: await Object.assign(new Image(), { src: tile.querySelector('img').src })
          .decode()
          .then(
            () => true,
            () => false,
          ),
      })),
    ),
  );
  expect(tiles).toMatchObject(catalogue.map(({ name }) => ({ play: `?example=${name}`, hasPicture: true })));

  for (const [i, { name }] of catalogue.entries()) {
    await page.goto(tiles[i].source);
    const text = readFileSync(join(root, `examples/scenes/${fileOf(name)}`), 'utf8');
    expect(await page.textContent('#files code')).toBe(text);
  }
  expect(errors).toEqual([]);
});

test('the project that a page of source offers is what it shows, and runs in an empty folder', async () => {
  const { page } = await open(`${site}source.html?example=character`);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  const files = unzipSync(readFileSync(await download.path()));
  const shown = await page.locator('#files :is(summary, a)').allTextContents();
  expect(Object.keys(files)).toEqual(expect.arrayContaining(shown.map((path) => `character/${path}`)));
  for (const [path, bytes] of Object.entries(files)) {
    if (!path.endsWith('/')) writeIfChanged(join(home, path), Buffer.from(bytes));
  }
  await shell(home, `${await page.textContent('#commands')} build`);

  const example = await open((await serveFolder(join(home, 'character/dist'))).url, { initScript: holdFrames });
  await example.page.getByText('Jump').waitFor();
  expect((await drawFrame(example.page)).vivid).toBeGreaterThan(0.001);
  expect(Number(await example.page.textContent('#bodies'))).toBeGreaterThan(12);
  expect(example.errors).toEqual([]);
});

test('the first page leads to the manual, whose search finds both its pages and the API', async () => {
  const { page, errors } = await open(site, { initScript: holdFrames, viewport: { width: 1000, height: 700 } });
  await page.locator('#message').waitFor({ state: 'hidden' });
  expect(await page.innerText('#welcome')).toMatch('3D physics engine');
  for (const href of await page.$$eval('#heading a', (links) => links.map(({ href }) => href))) {
    expect([href, (await fetch(href)).status]).toEqual([href, 200]);
  }
  expect(errors).toEqual([]);

  const manual = await open(`${site}manual/index.html`);
  await manual.page.click('#tsd-search-trigger');
  for (const [words, path] of Object.entries({ footsteps: 'Recipes', castRayAny: 'World' })) {
    // The search loads its index late, and answers only what is typed after that.
    const results = async () => {
      await manual.page.fill('#tsd-search-input', words);
      await manual.page.waitForTimeout(300);
      return manual.page.$$eval('#tsd-search-results a', (links) => links.map(({ href }) => href).join());
    };
    await expect.poll(results, { timeout: 60_000 }).toMatch(path);
  }
  expect(manual.errors).toEqual([]);
});
