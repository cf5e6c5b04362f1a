import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/paths.mjs';
import { readPage } from './pages.js';

const manual = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (page) => readPage(page).replace(/^```.*?^```$/gms, '');
const linksOf = (page) => [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads to a file and a heading that exist', () => {
  const links = ['README.md', 'CHANGELOG.md', ...manual].flatMap((page) => linksOf(page).map((link) => [page, link]));
  const broken = links.filter(([page, link]) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(manual.length);
  expect(broken).toEqual([]);
});

test('the README lists every page of the manual', () => {
  const listed = linksOf('README.md');
  expect(manual.filter((page) => !listed.includes(page))).toEqual([]);
});
