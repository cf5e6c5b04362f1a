// Installs what is committed, so it needs the network for other people's packages and compiles the engine afresh.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { pnpm } from '../../../scripts/lib/dependencies.mjs';
import { packages } from '../../../scripts/lib/packages.mjs';
import { root } from '../../../scripts/lib/paths.mjs';
import { createProject, expectedOutcome, listen, runIn } from '../project.js';

test('every package installs from a local git URL, and none is asked of a registry', async () => {
  const [folder, registry] = [await createProject(), await listen()];
  onTestFinished(registry.close);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, '.npmrc'), `@engine:registry=${registry.url}\n`);

  const commit = (await runIn(root, 'git', ['rev-parse', 'HEAD'])).stdout.trim();
  const repository = `git+${pathToFileURL(root).href.replace(/\/$/, '')}`;
  const urls = packages.map(({ name }) => `${repository}#${commit}&path:/packages/${name}`);
  // A store of its own, or pnpm would remember the packages from the last run.
  const flags = ['--config.dangerously-allow-all-builds=true', `--store-dir=${join(folder, '.store')}`];
  await runIn(folder, 'npx', ['--yes', pnpm, 'add', ...flags, 'three', ...urls]);
  expect(registry.requests).toEqual([]);

  const { stdout } = await runIn(folder, process.execPath, ['server.js']);
  expect(JSON.parse(stdout)).toEqual({ ...expectedOutcome(expect), hasLevel: true });
});
