import { existsSync } from 'node:fs';
import { which } from './process.mjs';

const macApplications = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/** The path of the browser that tests drive, or undefined. */
export function findChromium() {
  return (
    process.env.CHROMIUM ||
    which('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ||
    macApplications.find(existsSync)
  );
}
