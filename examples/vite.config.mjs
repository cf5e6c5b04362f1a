import { join } from 'node:path';
import { defineConfig } from 'vite';
import { sourceAliases } from '../scripts/lib/source-aliases.mjs';
import { courtyardPlugin } from './demo/courtyard-plugin.mjs';

export default defineConfig({
  base: './',
  appType: 'mpa',
  plugins: [courtyardPlugin()],
  resolve: { alias: sourceAliases },
  build: {
    // three.js alone is past the default limit.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: ['index.html', 'source.html'].map((page) => join(import.meta.dirname, page)) },
  },
});
