import { readFileSync } from 'node:fs';
import { addGLTF } from '@engine/gltf';
import { readGLTF } from '@engine/gltf/node';
import { box, createWorld } from '@engine/three';
import { expect, onTestFinished, test } from 'vitest';
import { authorGLB, floor } from './authoring.js';
import { scratchFolders } from './fixtures.js';

// Runs the example of docs/testing.md as it stands, on a level that is one floor.
const level = scratchFolders()({ 'level.glb': authorGLB([floor()]) });
const [, example] = readFileSync(new URL('../../../docs/testing.md', import.meta.url), 'utf8').match(
  /```js\n(.*?)```/s,
);
const imports = { addGLTF, readGLTF, box, createWorld, expect, onTestFinished, test };
const source = example.replace(/^import .*$/gm, '').replace("'public/level.glb'", JSON.stringify(level));
new Function(...Object.keys(imports), source)(...Object.values(imports));
