import { chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { launchOptions } from '../../scripts/lib/chromium.mjs';

/**
 * Gives a test file a browser, and returns a function that opens a URL until the end of the test. Its `errors` gathers
 * console errors and uncaught exceptions as text. `initScript` is a function to run before the page's own scripts.
 */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch(launchOptions());
  });
  afterAll(() => browser?.close());

  return async (url, { viewport = { width: 480, height: 320 }, initScript } = {}) => {
    const page = await browser.newPage({ viewport });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(90_000);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
    });
    await page.route('**/favicon.ico', (route) => route.fulfill({ status: 204 }));
    if (initScript) await page.addInitScript(initScript);
    await page.goto(url);
    return { page, errors };
  };
}
