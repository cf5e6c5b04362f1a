import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createWorld } from '@engine/core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ball, run } from './support.js';

/** Defines the loading tests, which run once in each of vitest's environments. */
export function testLoading() {
  const path = join(import.meta.dirname, '../src/generated/engine.wasm');
  const bytes = new Uint8Array(readFileSync(path));
  const requests = [];
  const server = createServer(({ method, url }, response) => {
    if (method === 'GET') requests.push(url);
    response
      .writeHead(method === 'GET' && url === '/missing' ? 404 : 200, { 'access-control-allow-origin': '*' })
      .end(bytes);
  });
  const served = (name) => `http://127.0.0.1:${server.address().port}/${name}`;
  beforeAll(() => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)));
  afterAll(() => server.close().closeAllConnections());

  test.each([
    ['the embedded copy', () => undefined],
    ['a path', () => path],
    ['a file URL', () => new URL(pathToFileURL(path).href)],
    ['a file URL as text', () => pathToFileURL(path).href],
    ['a URL', () => new URL(served('a.wasm'))],
    ['a URL as text', () => served('b.wasm')],
    ['a Buffer', () => readFileSync(path)],
    ['an ArrayBuffer', () => bytes.buffer],
    ['a module', () => new WebAssembly.Module(bytes)],
  ])('the engine loads from %s', async (_, source) => {
    const world = await createWorld({ wasm: source() });
    const body = world.addBody({ shape: ball, position: new Float32Array(3) });
    run(world, 60);
    expect(body.getVelocity().y).toBeCloseTo(-9.81, 3);
  });

  test('a URL is fetched once for many worlds, and again after a failure', async () => {
    const load = (name) => createWorld({ wasm: served(name) });
    await Promise.all([load('once.wasm'), load('once.wasm')]);
    for (let i = 0; i < 2; i++) await expect(load('missing')).rejects.toThrow(/missing.*404/);
    expect(requests.slice(-3)).toEqual(['/once.wasm', '/missing', '/missing']);
  });

  test.each([
    ['a missing file', `${path}.missing`],
    ['bytes that are not wasm', new Uint8Array(16)],
    ['another module', new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])],
  ])('%s is a clear error', async (_, wasm) => {
    await expect(createWorld({ wasm })).rejects.toMatchObject({ name: 'EngineError', code: 'load-failed' });
  });
}
