import { pathToFileURL } from 'node:url';
import { addGLTF } from '@engine/gltf';
import { readGLTF } from '@engine/gltf/node';
import { createWorld } from '@engine/three';
import { Box3, BoxGeometry } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { authorGLB, floor } from './authoring.js';
import { compressed } from './compressed.js';
import { corners, data, dataURI, glb, gltf, scratchFolders } from './fixtures.js';

/** Defines the same tests for each of vitest's environments. */
export function testReading() {
  const write = scratchFolders();
  const beside = (uri, name) => ({ 'a.gltf': gltf(uri), [name]: data });

  test.each([
    ['a .glb', { 'a.glb': glb() }],
    ['a .glb padded with zeros', { 'a.glb': glb('\0') }],
    ['a .glb under another name', { 'a 100%.gltf': glb() }],
    ['a data URI', { 'a.gltf': gltf(dataURI) }],
    ['a data URI of escapes', { 'a.gltf': gltf(`data:,${data.toString('hex').replace(/../g, '%$&')}`) }],
    ['a byte-order mark and CRLF', { 'a.gltf': `\uFEFF${gltf(dataURI).replaceAll('\n', '\r\n')}` }],
    ['UTF-16', { 'a.gltf': Buffer.from(`\uFEFF${gltf(dataURI)}`, 'utf16le') }],
    ['a buffer in a folder below', beside('./bin/a.bin', 'bin/a.bin')],
    ['a name with a backslash', beside('bin\\a.bin', 'bin/a.bin')],
    ['a name with spaces and accents', beside('mon café #1.bin', 'mon café #1.bin')],
    ['an escaped name', beside('mon%20caf%C3%A9.bin', 'mon café.bin')],
    ['a name whose accents are stored apart', beside('café.bin', 'café.bin'.normalize('NFD'))],
    ['a name with a percent sign', beside('100%.bin', '100%.bin')],
    ['a name that only looks escaped', beside('a%20b.bin', 'a%20b.bin')],
  ])('%s loads', async (_, files) => {
    const [mesh] = (await readGLTF(write(files))).scene.children;
    expect(mesh.name).toBe('Café');
    expect([...mesh.geometry.attributes.position.array]).toEqual(corners);
    expect(mesh.material.map).toBe(null);
  });

  test('the result has all that GLTFLoader gives', async () => {
    const url = pathToFileURL(write({ 'a.glb': glb() })).href;
    for (const path of [url, new URL(url)]) {
      const { scene, parser, userData, animations } = await readGLTF(path);
      expect(userData.gltfExtensions).toEqual({ TEST_physics: { gravity: 3 } });
      expect(scene.children[0].userData.gltfExtensions).toEqual({ TEST_physics: { mass: 2 } });
      expect([...animations[0].tracks[0].values]).toEqual([0, 0, 0, 0, 5, 0]);
      expect((await parser.getDependency('node', 1)).name).toBe('Spare');
      expect(parser.json.images).toHaveLength(1);
    }
  });

  test("a file's physics plays, with no warning of its extensions", async () => {
    const extensionsRequired = ['KHR_physics_rigid_bodies', 'KHR_implicit_shapes'];
    const edit = (json) => Object.assign(json, { extensionsRequired, extensionsUsed: extensionsRequired });
    const crate = { translation: [0, 2, 0], motion: {}, collider: { node: 'Source' } };
    const file = authorGLB([floor(), crate], { outside: [{ name: 'Source', mesh: new BoxGeometry() }], edit });
    const warn = vi.spyOn(console, 'warn');
    onTestFinished(() => warn.mockRestore());

    const [world, loaded] = await Promise.all([createWorld(), readGLTF(write({ 'a.glb': file }))]);
    const { bodies } = await addGLTF(world, loaded);
    for (let step = 0; step < 90; step++) world.fixedStep();
    expect(bodies[1].getPosition().y).toBeCloseTo(0.5, 2);
    expect(loaded.parser.json.extensionsRequired).toEqual(extensionsRequired);
    expect(warn).not.toHaveBeenCalled();
    world.dispose();
  });

  test.each(['draco', 'meshopt'])('%s is decoded, and no global changes', async (compression) => {
    const path = write({ 'a.glb': await compressed(compression) });
    const globals = () => [Reflect.ownKeys(globalThis), process.eventNames(), globalThis.fetch];
    const before = globals();
    const { scene } = await readGLTF(path);
    expect(globals()).toEqual(before);
    expect(scene.children[0].geometry.index.count).toBe(36);
    expect(new Box3().setFromObject(scene, true).max.distanceTo({ x: 6, y: 2.5, z: 8 })).toBeLessThan(1e-3);
  });
}
