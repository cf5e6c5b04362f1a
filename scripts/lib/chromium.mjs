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

/** For Playwright. Graphics are in software, so that every machine draws the same. */
export const launchOptions = () => ({
  executablePath: findChromium(),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--enable-unsafe-webgpu'],
});
