// Follows the tutorial in an empty folder, with the commands and the files that its page gives.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeBarrel } from '../../examples/demo/barrel.ts';
import { writeCourtyard } from '../../examples/demo/courtyard.ts';
import { useChromium } from '../browser/chromium.js';
import { drawFrame, holdFrames } from '../browser/frames.js';
import { blocksOf, readPage } from '../manual/pages.js';
import { useEmptyFolder } from './empty-folder.js';

const blocks = blocksOf(readPage('docs/tutorial.md'));
const [, setUp, , runTests] = blocks.filter(({ language }) => language === 'sh').map(({ code }) => code);
const open = useChromium();
const { home, shell } = useEmptyFolder();
const project = join(home, 'courtyard');

beforeAll(async () => {
  // The tutorial's first commands make these in the checkout.
  const site = join(home, 'engine/examples/dist');
  mkdirSync(site, { recursive: true });
  writeFileSync(join(site, 'courtyard.glb'), await writeCourtyard());
  writeFileSync(join(site, 'barrel.glb'), await writeBarrel());

  await shell(home, setUp);
  for (const { code } of blocks.filter(({ language }) => language !== 'sh')) {
    writeFileSync(join(project, code.match(/^(?:\/\/|<!--) (\S+)/)[1]), code);
  }
});

test("the tutorial's own tests pass", async () => {
  // As in the project's own tests, a timeout is only there to catch a hang.
  const { stdout } = await shell(project, `${runTests.trim()} --testTimeout=120000`);
  expect(stdout).toMatch(/Tests +3 passed \(3\)/);
});

test("the tutorial's page can be won with the keyboard", async () => {
  const server = await createServer({ root: project, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => server.close());
  await server.listen();
  const viewport = { width: 160, height: 120 };
  const { page, errors } = await open(server.resolvedUrls.local[0], { initScript: holdFrames, viewport });
  await page.locator('canvas').waitFor();
  expect((await drawFrame(page)).colors).toBeGreaterThan(100);

  // Each frame runs eight steps, in which the player walks 2/3 m. The beacon is 6 m to the right and 16.5 m ahead.
  for (const [key, frames] of Object.entries({ ArrowRight: 9, ArrowUp: 26 })) {
    await page.keyboard.down(key);
    for (let frame = 0; frame < frames; frame++) await drawFrame(page);
    await page.keyboard.up(key);
  }
  expect(await page.textContent('p')).toBe('You made it!');
  expect(errors).toEqual([]);
});
