// A user's project, in a folder outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { writeCourtyard } from '../../examples/demo/courtyard.ts';
import { root } from '../../scripts/lib/paths.mjs';

/** What `runJobs` must give, where the level's top is at y = 1. */
export const expectedOutcome = (expect, threads = 2) => ({
  threads: Math.min(threads, availableParallelism()),
  crate: expect.closeTo(1.5, 2),
  threadedCrate: expect.closeTo(1.5, 2),
  workerCrate: expect.closeTo(1.5, 2),
  sharedCrate: expect.closeTo(1.5, 2),
  ball: expect.closeTo(1.25, 2),
  ring: expect.closeTo(1.25, 2),
  sheet: expect.closeTo(1, 1),
  threadedSheet: expect.closeTo(1, 1),
  workerSheet: expect.closeTo(1, 1),
});

export async function createProject() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'engine-project-')));
  cpSync(join(import.meta.dirname, 'app'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  writeFileSync(join(folder, 'level.glb'), await writeCourtyard());
  return folder;
}

/** Where the checkout has one of other people's packages. */
export const installed = (name) => realpathSync(join(root, 'node_modules', name));

/** Gives a project some of other people's packages, with no download. */
export function lend(folder, names) {
  for (const name of names) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(installed(name), link);
  }
}

/** Runs a program without what npm and vitest leave in the environment, and resolves to what it printed. */
export async function runIn(cwd, program, args, more = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_(ENV|PATH)$)/.test(name));
  const env = { ...Object.fromEntries(inherited), ...more };
  try {
    return await promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A local server that lists the paths it is asked for. Without a `handler` it has none of them. */
export async function listen(handler = (_, response) => response.writeHead(404).end()) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(decodeURIComponent(request.url));
    handler(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
