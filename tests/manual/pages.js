import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/paths.mjs';

export const readPage = (path) => readFileSync(join(root, path), 'utf8');

/** The fenced code blocks of some Markdown, each as its `language` and its `code`. */
export const blocksOf = (markdown) =>
  [...markdown.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({ language, code }));
