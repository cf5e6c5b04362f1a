import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export function hashOf(parts) {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex');
}

export const holds = (path, content) => existsSync(path) && readFileSync(path).equals(Buffer.from(content));

/** Replaces a file in one move, and only if it differs, so that watchers and running tests are not disturbed. */
export function writeIfChanged(path, content) {
  if (holds(path, content)) return;
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, content);
  renameSync(draft, path);
}

/** Runs `job` while no other process does for the same `path`. A lock whose owner has died is taken over. */
export async function withLock(path, job) {
  const lock = `${path}.lock`;
  mkdirSync(dirname(lock), { recursive: true });
  for (let attempt = 0; !tryLock(lock); attempt++) {
    if (attempt === 1) console.log(`Waiting for the process that holds ${lock}`);
    await sleep(250);
  }
  try {
    return await job();
  } finally {
    rmSync(lock, { force: true });
  }
}

function tryLock(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
  }
  try {
    process.kill(Number(readFileSync(lock, 'utf8')), 0);
  } catch (error) {
    if (error.code === 'ESRCH') rmSync(lock, { force: true });
  }
  return false;
}
