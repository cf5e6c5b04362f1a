export { type Approximation, addGLTF, type GLTFPhysics } from './add-gltf.ts';
