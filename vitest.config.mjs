import { defineConfig } from 'vitest/config';
import { sourceAliases } from './scripts/lib/source-aliases.mjs';

const testFiles = '**/*.test.{js,jsx,mjs,ts}';

export default defineConfig({
  resolve: { alias: sourceAliases },
  test: {
    // Timeouts only catch hangs: no test measures time, and a busy machine must not fail one.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // By default one core is left idle, which on a small machine is half of it.
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          include: [`{packages/*/test,tests,bench}/${testFiles}`],
          exclude: ['**/node_modules/**', 'tests/{browser,install}/**'],
        },
      },
      {
        extends: true,
        // Software rendering takes every core by itself.
        test: { name: 'browser', include: [`tests/browser/${testFiles}`], fileParallelism: false },
      },
      {
        extends: true,
        test: { name: 'install', include: ['tests/install/*.test.js'], globalSetup: 'tests/install/tarballs.js' },
      },
      { extends: true, test: { name: 'git', include: ['tests/install/git/*.test.js'], testTimeout: 1_800_000 } },
    ],
  },
});
