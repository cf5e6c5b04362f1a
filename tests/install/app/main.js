import { runJobs } from './jobs.js';

globalThis.outcome = runJobs();
