import { expect, test } from 'vitest';
import { buildMultiplayer } from '../../scripts/multiplayer.mjs';
import { startExample } from '../net/processes.js';
import { useChromium } from './chromium.js';

const open = useChromium();

test('the multiplayer example has a character for each tab, in one process with no Redis', async () => {
  const { url } = await startExample(await buildMultiplayer('multiplayer-page'));
  const viewport = { width: 160, height: 120 };
  const first = await open(url, { viewport });
  await first.page.getByText('Players: 1. Props: 94.').waitFor();
  const second = await open(url, { viewport });
  for (const { page } of [first, second]) await page.getByText('Players: 2. Props: 94.').waitFor();
  await second.page.close();
  await first.page.getByText('Players: 1. Props: 94.').waitFor();
  expect([...first.errors, ...second.errors]).toEqual([]);
});
