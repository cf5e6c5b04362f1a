// Gathers an example and all that it imports into a project that runs by itself.
import { fileOf } from './catalogue.ts';

export interface Project {
  /** The text of each file by its path, with the example's own first. */
  files: Record<string, string>;
  /** The models that it loads, which the gallery serves and which belong in `public`. */
  models: string[];
  /** The command that installs what it needs. */
  install: string;
}

const pageOf = (script: string): string => `<!doctype html>
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<script type="module" src="./${script}"></script>
`;

const threadsConfig = `// Threads need shared memory, which browsers allow only with these headers.
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default { server: { headers }, preview: { headers } };
`;

/** `read` gives the text of a file, by its path within the examples. */
export function projectOf(name: string, read: (path: string) => string): Project {
  const entry = `scenes/${fileOf(name)}`;
  const files: Project['files'] = {};
  // The other packages of the engine build on these.
  const packages = new Set(['three', '@engine/core', '@engine/three', '@engine/bvh']);
  const paths = new Set([entry]);
  for (const path of paths) {
    files[path] = read(path);
    for (const [, specifier] of files[path].matchAll(/^import [^']*'(.*)';$/gm)) {
      if (specifier.startsWith('.')) paths.add(new URL(specifier, `file:///${path}`).pathname.slice(1));
      else packages.add(specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/'));
    }
  }
  const text = Object.values(files).join('\n');
  files['index.html'] = pageOf(entry);
  files['package.json'] = '{ "private": true, "type": "module" }\n';
  if (text.includes('@engine/core/threads')) files['vite.config.js'] = threadsConfig;

  const sources = [...packages].map((each) => each.replace(/^@engine\/(.*)/, '../engine-packs/engine-$1-*.tgz'));
  return {
    files,
    models: [...new Set(text.match(/(?<=')\w+\.glb(?=')/g))],
    install: `npm install vite ${sources.join(' ')}`,
  };
}
