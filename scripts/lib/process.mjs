import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { root } from './paths.mjs';

/** A failure whose message says it all, so it is shown without a stack. */
export class Failure extends Error {}

export function announce(message) {
  console.log(`\n▸ ${message}`);
}

/** The full path of the first of `names` that is on PATH. */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function prependToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/** Runs a program to its end. With `quiet`, its output is shown only if it fails. */
export function run(program, args, { quiet = false, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: root, stdio: quiet ? 'pipe' : 'inherit', ...options });
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => output.push(chunk));
    child.on('error', (error) => reject(new Failure(`Could not run ${program}: ${error.message}`)));
    child.on('close', (code, signal) => {
      if (code === 0) return resolve();
      process.stderr.write(Buffer.concat(output));
      reject(new Failure(`${[program, ...args.slice(0, 3)].join(' ')} failed (${signal ?? `exit code ${code}`})`));
    });
  });
}

/** What a program prints, or undefined if it is missing or fails. */
export function outputOf(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8' });
  return result.status === 0 ? result.stdout : undefined;
}

/** The first `major.minor` in a program's `--version`, as a pair, or undefined. */
export function versionOf(program) {
  return outputOf(program, ['--version'])
    ?.match(/(\d+)\.(\d+)/)
    ?.slice(1)
    .map(Number);
}

/** The script behind the command `command` of the installed npm package `name`. */
export function packageCommand(name, command) {
  const manifest = join(root, 'node_modules', name, 'package.json');
  const { bin } = JSON.parse(readFileSync(manifest, 'utf8'));
  return join(dirname(manifest), bin[command] ?? bin);
}

export const runPackage = (name, command, args, options) =>
  run(process.execPath, [packageCommand(name, command), ...args], options);

/** Runs every job even if some fail, so that one run reports everything that is wrong. */
export async function runAll(jobs) {
  const failed = [];
  for (const [name, job] of Object.entries(jobs)) {
    try {
      await job();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      console.error(error.message);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new Failure(`Failed: ${failed.join(', ')}`);
}
