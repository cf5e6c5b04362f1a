// Opens a page in Firefox or WebKit. Neither needs a driver, since the page posts its result to its own server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { useTool } from '../../scripts/lib/tools.mjs';

/** Starts a program in a process group of its own, which is ended with the test. Rejects if it ends before that. */
function runUntilTestEnds(program, args, env) {
  const child = spawn(program, args, { detached: true, stdio: 'ignore', env: { ...process.env, ...env } });
  const exit = once(child, 'exit');
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid);
    await exit;
  });
  return exit.then(([code]) => Promise.reject(new Error(`${program} ended with the code ${code}.`)));
}

/** Each takes the page's address and a folder for its own files. */
export const browsers = {
  async Firefox(url, folder) {
    const home = mkdtempSync(join(folder, 'firefox-'));
    // The page's server is also the proxy, so none of Firefox's own requests leaves the machine.
    const { hostname, port } = new URL(url);
    const proxy = { type: 1, http: hostname, http_port: +port, ssl: hostname, ssl_port: +port };
    const preferences = Object.entries({ ...proxy, failover_direct: false, allow_bypass: false }).map(
      ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`,
    );
    writeFileSync(join(home, 'user.js'), preferences.join('\n'));
    const args = ['--headless', '--no-remote', '--profile', home, url];
    return runUntilTestEnds(await useTool('firefox'), args, { HOME: home });
  },

  async WebKit(url, folder) {
    const env = { HOME: mkdtempSync(join(folder, 'webkit-')), JSC_useSharedArrayBuffer: '1' };
    return runUntilTestEnds('xvfb-run', ['--auto-servernum', await useTool('webkit'), url], env);
  },
};
