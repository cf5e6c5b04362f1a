import { join } from 'node:path';
import { defineConfig } from 'vite';
import { sourceAliases } from '../scripts/lib/source-aliases.mjs';
import { modelsPlugin } from './demo/models-plugin.mjs';

/** Threads need shared memory, and so a page that is cross-origin isolated. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default defineConfig({
  base: './',
  appType: 'mpa',
  plugins: [modelsPlugin()],
  server: { headers },
  preview: { headers },
  resolve: { alias: sourceAliases },
  // React is CommonJS, which a page cannot import as it is. The rest of the site must share Fiber's three.js.
  optimizeDeps: {
    include: ['react', 'react/jsx-dev-runtime', 'react-dom/client', '@react-three/fiber'],
    exclude: ['three'],
  },
  build: {
    // three.js alone is past the default limit.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: ['index.html', 'source.html'].map((page) => join(import.meta.dirname, page)) },
  },
});
