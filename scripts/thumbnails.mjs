// Pictures the examples that are named, or all of them: small for the gallery, and whole in build/screenshots.
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';
import { launchOptions } from './lib/chromium.mjs';
import { writeIfChanged } from './lib/files.mjs';
import { buildFolder, root } from './lib/paths.mjs';

const defaultSeconds = 4;
/** Where an example is at its best at another moment. */
const secondsByName = { demo: 9, tabletop: 1.8 };

/** Gives a page `playFor(seconds)`, which runs its frames at once, draws only the last and returns it, shrunk. */
function takeOverFrames() {
  let waiting = [];
  let isDrawing = false;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  const gl = WebGL2RenderingContext.prototype;
  for (const name of ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']) {
    const draw = gl[name];
    gl[name] = function (...args) {
      // Small targets are the steps of blurring an environment, which happens once.
      if (isDrawing || this.getParameter(this.VIEWPORT)[2] < innerWidth) draw.apply(this, args);
    };
  }
  window.playFor = (seconds) => {
    const start = performance.now();
    for (let left = Math.round(20 * seconds), frame = 1; left >= 0; left--, frame++) {
      isDrawing = left === 0;
      const due = waiting;
      waiting = [];
      for (const callback of due) callback(start + 50 * frame);
    }
    const small = Object.assign(document.createElement('canvas'), { width: 480, height: 300 });
    const context = Object.assign(small.getContext('2d'), { imageSmoothingQuality: 'high' });
    context.drawImage(document.querySelector('canvas'), 0, 0, small.width, small.height);
    return small.toDataURL('image/webp', 0.8).split(',')[1];
  };
}

const server = await createServer({
  root: join(root, 'examples'),
  logLevel: 'warn',
  optimizeDeps: { noDiscovery: true },
  server: { host: '127.0.0.1', port: 0, watch: null, hmr: false },
});
await server.listen();
const browser = await chromium.launch(launchOptions());
try {
  const { catalogue, fileOf } = await server.ssrLoadModule('/site/catalogue.ts');
  const wanted = process.argv.slice(2);
  for (const { name } of catalogue.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
    const page = await browser.newPage({ viewport: { width: 1120, height: 700 } });
    await page.addInitScript(takeOverFrames);
    await page.goto(`${server.resolvedUrls.local[0]}?example=${name}`, { timeout: 0 });
    await page.evaluate(`import('/scenes/${fileOf(name)}').then(() => {})`);
    const picture = await page.evaluate((seconds) => window.playFor(seconds), secondsByName[name] ?? defaultSeconds);
    writeIfChanged(join(root, `examples/site/thumbnails/${name}.webp`), Buffer.from(picture, 'base64'));
    await page.screenshot({ path: join(buildFolder, `screenshots/${name}.png`), timeout: 0 });
    await page.close();
    console.log(name);
  }
} finally {
  await browser.close();
  await server.close();
}
