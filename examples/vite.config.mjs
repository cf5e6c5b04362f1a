import { defineConfig } from 'vite';
import { sourceAliases } from '../scripts/lib/source-aliases.mjs';
import { courtyardPlugin } from './demo/courtyard-plugin.mjs';

export default defineConfig({
  base: './',
  appType: 'mpa',
  plugins: [courtyardPlugin()],
  resolve: { alias: sourceAliases },
  // three.js alone is past the default limit.
  build: { chunkSizeWarningLimit: 1000 },
});
