import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readGLTF } from '@engine/gltf/node';
import { expect, test } from 'vitest';
import { compressed } from './compressed.js';
import { data, dataURI, glb, gltf, model, scratchFolders } from './fixtures.js';

const write = scratchFolders();
const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 68\n`;
const refusal = (code, message) => ({ name: 'EngineError', code, message: expect.stringMatching(message) });
const changed = (changes) => ({ 'a.gltf': gltf(dataURI, changes) });
const accessors = (changes) => changed({ accessors: model().accessors.map((item) => ({ ...item, ...changes })) });

test.each([
  ['a missing buffer', { 'a.gltf': gltf('b.bin') }, /a\.gltf.*'b\.bin' is missing/],
  ['a cut-off buffer', { 'a.gltf': gltf('b.bin'), 'b.bin': data.subarray(8) }, /'b\.bin' is cut off.*60 of its 68/],
  ['a pointer for a buffer', { 'a.gltf': gltf('b.bin'), 'b.bin': pointer }, /'b\.bin' is a Git LFS pointer/],
  ['a pointer for the model', { 'a.glb': pointer }, /Git LFS pointer/],
  ['a folder for a buffer', { 'a.gltf': gltf('b'), 'b/c': '' }, /is a folder/],
  ['a buffer with no source', { 'a.gltf': gltf() }, /buffers\[0\] has no uri/],
  ['a remote buffer', { 'a.gltf': gltf('https://example.invalid/b.bin') }, /not a local file/],
  ['an empty file', { 'a.glb': '' }, /empty/],
  ['a web page', { 'a.glb': '<!doctype html>' }, /HTML/],
  ['another format', { 'a.glb': 'v 0 0 0' }, /not a glTF/],
  ['a comment above the JSON', { 'a.gltf': '// Mine\n{}' }, /begins with "\/\/ Mine/],
  ['a gzipped file', { 'a.glb': gzipSync(glb()) }, /compressed with gzip/],
  ['a .glb saved as UTF-16', { 'a.glb': Buffer.from(`\ufeff${glb().toString('latin1')}`, 'utf16le') }, /as text/],
  ['an index in quotes', { 'a.gltf': gltf(dataURI, { scenes: [{ nodes: ['0'] }] }) }, /whole number, but is '0'/],
  ['other JSON', { 'a.gltf': '{}' }, /asset\.version/],
  ['glTF 1', changed({ asset: { version: '1.0' } }), /glTF 1\.0/],
  [
    'a .glb with CRLF',
    { 'a.glb': Buffer.from(glb().toString('latin1').replaceAll('\n', '\r\n'), 'latin1') },
    /as text/,
  ],
  ['a loop of nodes', changed({ nodes: [{ children: [1] }, { children: [0] }] }), /own ancestor/],
  ['a mesh that is not there', changed({ nodes: [{ mesh: 4 }] }), /nodes\[0\]\.mesh is 4/],
  ['an accessor past its view', accessors({ count: 9 }), /accessors\[0\] ends at byte 108/],
  ['a vast accessor of zeros', accessors({ count: 1e9, bufferView: undefined }), /limit/],
])('%s is named as the cause', async (_, files, message) => {
  await expect(readGLTF(write(files))).rejects.toMatchObject(refusal('load-failed', message));
});

test('a file that ends anywhere is called cut off', async () => {
  for (const whole of [glb(), Buffer.from(gltf(dataURI))]) {
    for (let length = 5; length < whole.length; length += 23) {
      await expect(readGLTF(write({ a: whole.subarray(0, length) }))).rejects.toThrow(/cut off/);
    }
  }
});

test('damaged Draco data is an error', async () => {
  const bytes = await compressed('draco');
  bytes.fill(255, bytes.lastIndexOf('DRACO') + 5);
  await expect(readGLTF(write({ 'a.glb': bytes }))).rejects.toThrow(/Draco data is damaged/);
});

test.each(['../b.bin', '%2E%2E/b.bin', '..\\b.bin', 'link.bin'])('%s needs a wider root', async (uri) => {
  const path = write({ 'models/a.gltf': gltf(uri), 'b.bin': data });
  const root = join(dirname(path), '..');
  symlinkSync(join(root, 'b.bin'), join(dirname(path), 'link.bin'));
  await expect(readGLTF(path)).rejects.toThrow(/outside.*root option/);
  expect((await readGLTF(path, { root })).scene.children).toHaveLength(1);
});

test('bad arguments are named', async () => {
  const path = write({ 'a.glb': glb() });
  await expect(readGLTF(`${path}x`)).rejects.toMatchObject(refusal('load-failed', /a\.glbx.*does not exist/));
  await expect(readGLTF(path, { rot: '.' })).rejects.toMatchObject(refusal('unknown-option', /'root'/));
  for (const value of [undefined, 3, '', 'https://example.invalid/a.glb', new URL('https://example.invalid/a.glb')]) {
    await expect(readGLTF(value)).rejects.toMatchObject(refusal('invalid-argument', /path must be a local path/));
  }
});
