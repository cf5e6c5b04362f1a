// Each package's `prepare` script: builds it when it is installed from a git URL or packed.
import { realpathSync } from 'node:fs';
import { root } from './lib/paths.mjs';

// An install started at the top of a checkout is a developer's, who builds when they choose to.
if (realpathSync(process.env.INIT_CWD ?? '.') !== realpathSync(root)) {
  process.argv[2] = 'build';
  await import('./run.mjs');
}
