// Real props, which are kept beside the repository and not in it.
import { existsSync } from 'node:fs';
import { readGLTF } from '@engine/gltf/node';

export * from '../scenery/support.js';

const folder = new URL('../../../shared/data/scenery/', import.meta.url);
export const lacksFiles = !existsSync(folder);
if (lacksFiles) console.warn(`Skipping the tests of real props, since there is no ${folder.pathname}`);

export const loadProp = async (file) => (await readGLTF(new URL(file, folder))).scene;
