import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, inject, test } from 'vitest';
import { fromCondaForge } from '../../scripts/lib/installers.mjs';
import { packageCommand } from '../../scripts/lib/process.mjs';
import { expectedOutcome, runIn } from './project.js';

const { folder } = inject('project');

/** In Node, Fiber itself requires three.js, which warns of that. */
const quiet = '--disable-warning=THREE_CJS_DEPRECATED';

/** What a script prints, as JSON. It must end by itself, and without a warning. */
async function printedBy(script, node = process.execPath) {
  const { stdout, stderr } = await runIn(folder, node, [quiet, script]);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

async function findNode(major) {
  if (process.version.startsWith(`v${major}.`)) return process.execPath;
  const prefix = await fromCondaForge(`node-${major}`, [`nodejs=${major}`]);
  return prefix && join(prefix, 'bin/node');
}

test.for([20, 24])('Node %i runs every package', async (major, { skip }) => {
  const node = await findNode(major);
  if (!node) skip(`Node ${major} comes from conda-forge, which needs micromamba, mamba or conda`);
  expect((await runIn(folder, node, ['--version'])).stdout).toMatch(`v${major}.`);
  expect(await printedBy('server.js', node)).toEqual({ ...expectedOutcome(expect), hasLevel: true });
});

test('importing them on a server touches no global, starts nothing and loads no wasm', async () => {
  expect(await printedBy('render.js')).toEqual({ noticed: [], imported: 'function' });
});

test("they run when Vite bundles them into a server's code", async () => {
  await build({
    root: folder,
    logLevel: 'error',
    ssr: { noExternal: /^@engine/ },
    build: { ssr: 'server.js', outDir: 'out/server' },
  });
  expect(await printedBy('out/server/server.js')).toEqual({ ...expectedOutcome(expect), hasLevel: true });
});

test("they run in vitest's three environments", async () => {
  const environments = ['node', 'jsdom', 'happy-dom'];
  for (const name of environments) {
    const lines = [
      // In two parts, or vitest would take it as meant for this file.
      `// @vitest-${'environment'} ${name}`,
      "import { test } from 'vitest';",
      "import { runJobs } from './jobs.js';",
      "test('jobs', async ({ task }) => { Object.assign(task.meta, await runJobs(), { dom: 'document' in globalThis }); });",
    ];
    writeFileSync(join(folder, `${name}.test.js`), lines.join('\n'));
  }
  const { stdout } = await runIn(folder, process.execPath, [
    packageCommand('vitest', 'vitest'),
    '--run',
    '--reporter=json',
    // As in the project's own tests, a timeout is only there to catch a hang.
    '--testTimeout=120000',
  ]);
  const { testResults } = JSON.parse(stdout);
  for (const name of environments) {
    const [{ meta }] = testResults.find((file) => file.name.endsWith(`/${name}.test.js`)).assertionResults;
    expect(meta).toEqual({ ...expectedOutcome(expect), dom: name !== 'node' });
  }
});
