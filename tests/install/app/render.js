// A server imports a page's modules, and never calls them. Prints what it noticed of that.
import '@react-three/fiber';
import 'react/jsx-runtime';
import 'three/addons/loaders/GLTFLoader.js';

const noticed = [];
for (const name of ['window', 'document', 'self', 'navigator', 'location', 'Worker', 'WebAssembly', 'fetch']) {
  const value = globalThis[name];
  Object.defineProperty(globalThis, name, { get: () => noticed.push(`read ${name}`) && value });
}
const globals = Reflect.ownKeys(globalThis);
const { runJobs } = await import('./jobs.js');
await import('@engine/react');
for (const name of Reflect.ownKeys(globalThis)) if (!globals.includes(name)) noticed.push(`added ${String(name)}`);
process.on('exit', () => console.log(JSON.stringify({ noticed, imported: typeof runJobs })));
