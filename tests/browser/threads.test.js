import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playWithCallbacks } from '../threads/support.js';
import { repositoryConfig, useBrowser } from './harness.js';

const read = (name) => readFileSync(new URL(`../determinism/${name}.txt`, import.meta.url), 'utf8');
const hashes = read('golden') + read('golden-particles');
const isolated = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** A page is served with the headers that its query names. */
const headersFromQuery = {
  name: 'headers-from-query',
  configureServer({ middlewares }) {
    middlewares.use((request, response, next) => {
      if (request.url.includes('.html?')) {
        for (const [name, value] of new URLSearchParams(request.url.split('?')[1])) response.setHeader(name, value);
      }
      next();
    });
  },
};

const browser = useBrowser({ ...repositoryConfig, plugins: [headersFromQuery] });

async function openPage(headers) {
  const { page, errors } = await browser.open(`/tests/browser/threads.html?${new URLSearchParams(headers)}`, {
    initScript: () => Object.defineProperty(navigator, 'hardwareConcurrency', { value: 8 }),
  });
  const warnings = [];
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  await page.waitForFunction(() => window.play);
  return { page, errors, warnings };
}

async function play(headers, threads) {
  const opened = await openPage(headers);
  return { ...opened, outcome: await opened.page.evaluate((threads) => window.play(threads), threads) };
}

test('an isolated page has the golden hashes on two threads, which end with their worlds', async () => {
  const { page, errors, warnings, outcome } = await play(isolated, 2);
  expect(outcome).toEqual({ hashes, threads: [2] });
  await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
  expect([...errors, ...warnings]).toEqual([]);
});

test('without isolation they are the same on one thread, and one warning names both headers', async () => {
  const { errors, warnings, outcome } = await play({}, 4);
  expect(outcome).toEqual({ hashes, threads: [1] });
  expect(warnings).toHaveLength(1);
  for (const [name, value] of Object.entries(isolated)) expect(warnings[0]).toContain(`${name}: ${value}`);
  expect(errors).toEqual([]);
});

test.each([
  ['with', isolated],
  ['without', {}],
])('%s isolation, listeners, behaviours, rays and rollback are as in Node, at any frame rate', async (_, headers) => {
  const { page } = await openPage(headers);
  expect(await page.evaluate(() => window.playWithCallbacks(2))).toEqual(await playWithCallbacks(1));
});

test('a page that forbids workers is warned, and runs on one thread', async () => {
  const { warnings, outcome } = await play({ ...isolated, 'Content-Security-Policy': "worker-src 'none'" }, 2);
  expect(outcome).toEqual({ hashes, threads: [1] });
  expect(warnings).toEqual([expect.stringContaining('a worker could not start')]);
});
