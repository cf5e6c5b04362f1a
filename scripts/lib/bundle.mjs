// A package ships as a few files, and not as one for each source file. A page with an import map fetches every one, and
// small files compress badly: apart, those of the README's snippet would be 40 kB more, in about 140 requests.
import { join } from 'node:path';

/** Writes the JavaScript of a package's entry points into its `dist` folder. The code is not minified. */
export async function bundlePackage({ folder, manifest }) {
  // This is imported late, since the build scripts are loaded before anything is installed.
  const { build } = await import('rolldown');
  const entries = Object.values(manifest.exports).filter(({ types }) => types);
  await build({
    cwd: folder,
    input: entries.map((entry) => entry.default.replace(/^\.\/dist\/(.*)\.js$/, './src/$1.ts')),
    external: (specifier) => !/^[./]/.test(specifier),
    platform: 'neutral',
    preserveEntrySignatures: 'strict',
    // An entry point keeps its 'use client', which the test in Next.js relies on.
    onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log),
    transform: { target: 'es2022' },
    output: {
      dir: join(folder, 'dist'),
      // Only the embedded wasm modules are imported on demand. The other chunks are what entry points have in common.
      chunkFileNames: ({ isDynamicEntry }) => `${isDynamicEntry ? 'generated' : 'shared'}/[name].js`,
      minifyInternalExports: false,
      // The declarations have the documentation. Annotations tell a user's bundler what it may drop.
      comments: { annotation: true, jsdoc: false, legal: false },
    },
  });
}
