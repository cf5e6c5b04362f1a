import { readGLTF } from '@engine/gltf/node';
import { runJobs } from './jobs.js';

const { scene } = await readGLTF('level.glb');
console.log(JSON.stringify({ ...(await runJobs()), hasLevel: scene.children.length > 0 }));
