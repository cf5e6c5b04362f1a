import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { packageCommand } from '../../scripts/lib/process.mjs';
import { useChromium } from '../browser/chromium.js';
import { runIn } from './project.js';
import { expectReactToPlay, serveFolder } from './support.js';

const site = join(inject('project').folder, 'next');
const open = useChromium();

test('Next.js renders a page on the server, and it plays in the browser', { timeout: 600_000 }, async () => {
  await runIn(site, process.execPath, [packageCommand('next', 'next'), 'build'], { NEXT_TELEMETRY_DISABLED: '1' });
  expect(readFileSync(join(site, 'out/index.html'), 'utf8')).toContain('<canvas');
  const { url } = await serveFolder(join(site, 'out'));
  await expectReactToPlay(await open(url), [{}, { threads: 2 }, { worker: true }]);
});
