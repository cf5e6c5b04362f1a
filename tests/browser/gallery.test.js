// The site as it is published: built, and served from a folder that is not the server's root.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sirv from 'sirv';
import { build } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { catalogue, fileOf } from '../../examples/site/catalogue.ts';
import { root } from '../../scripts/lib/paths.mjs';
import { listen } from '../install/project.js';
import { useChromium } from './chromium.js';
import { holdFrames } from './frames.js';

const open = useChromium();

test("each example has a tile with its picture, a link that runs it, and a link to its file's text", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'engine-site-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await build({ root: join(root, 'examples'), logLevel: 'error', build: { outDir: join(folder, 'site') } });
  const server = await listen(sirv(folder));
  onTestFinished(server.close);

  const viewport = { width: 1280, height: 900 };
  const { page, errors } = await open(`${server.url}/site/?example=sensors`, { initScript: holdFrames, viewport });
  await page.locator('#message').waitFor({ state: 'hidden' });
  expect(await page.getAttribute('#source', 'href')).toBe('source.html?example=sensors');
  await page.getByText('All examples').dispatchEvent('click');
  expect(await page.isVisible('#gallery')).toBe(true);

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
    expect(await page.textContent('#code')).toBe(readFileSync(join(root, `examples/scenes/${fileOf(name)}`), 'utf8'));
  }
  expect(errors).toEqual([]);
});
