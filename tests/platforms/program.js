// What every platform runs. It is copied into a user's project, beside the jobs and the scenes of the golden hashes.
import { runJobs } from './jobs.js';
import { hashAll, hashOf } from './scenes.js';

export async function runEverything() {
  return {
    hashes: await hashAll(),
    threadedHashes: await hashAll({ threads: 2 }),
    particles: await hashOf('particles'),
    outcome: await runJobs(),
  };
}
