// Real servers on loopback, each of which ends with its test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { onTestFinished } from 'vitest';
import { useTool } from '../../scripts/lib/tools.mjs';

const host = '127.0.0.1';

async function freePort() {
  const server = createServer().listen(0, host);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a program, and waits until it prints `ready`. Resolves to a function that kills it without warning. */
async function start(program, args, ready) {
  const child = spawn(program, args, { cwd: tmpdir() });
  const ended = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await ended;
  };
  onTestFinished(kill);
  let output = '';
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
        if (output.includes(ready)) resolve();
      });
    }
    ended.then(() => reject(new Error(`${program} ended:\n${output}`)), reject);
  });
  return kill;
}

/** Starts a Redis that keeps nothing on disk, and resolves to its URL. */
export async function startRedis() {
  const program = await useTool('redis');
  const port = await freePort();
  await start(program, ['--bind', host, '--port', `${port}`, '--save', ''], 'Ready to accept connections');
  return `redis://${host}:${port}`;
}

/** Starts the example's server, as `buildMultiplayer()` has built it. */
export async function startExample(script, args = []) {
  const port = await freePort();
  const kill = await start(process.execPath, [script, '--port', `${port}`, ...args], 'Open http');
  return { address: `${host}:${port}`, url: `http://${host}:${port}`, kill };
}
