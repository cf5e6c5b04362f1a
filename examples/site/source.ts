// The page that shows every file of an example, and offers them as a project to download.
import 'highlight.js/styles/github.css';
import highlighter from 'highlight.js/lib/core';
import css from 'highlight.js/lib/languages/css';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import { strToU8, zipSync } from 'three/addons/libs/fflate.module.js';
import { chosenExample } from './catalogue.ts';
import { create, element } from './dom.ts';
import { projectOf } from './project.ts';

const sources = import.meta.glob<string>('/{scenes,site,demo,city,circuit}/*.{ts,tsx,mjs,css}', {
  query: '?raw',
  import: 'default',
  eager: true,
});
const { name, title } = chosenExample(location.search);
const { files, models, install } = projectOf(name, (path) => sources[`/${path}`]);

for (const [language, grammar] of Object.entries({ css, typescript, xml })) {
  highlighter.registerLanguage(language, grammar);
}

function listingOf([path, text]: [string, string], index: number): HTMLElement {
  const language = path.match(/\.(css|html)$/)?.[1] ?? 'typescript';
  const code = create('code', { innerHTML: highlighter.highlight(text, { language }).value });
  return create('details', { open: index === 0 }, create('summary', {}, path), create('pre', {}, code));
}

async function download(): Promise<void> {
  const entries: Record<string, Uint8Array> = {};
  for (const [path, text] of Object.entries(files)) entries[path] = strToU8(text);
  for (const model of models) entries[`public/${model}`] = new Uint8Array(await (await fetch(model)).arrayBuffer());
  const href = URL.createObjectURL(new Blob([zipSync({ [name]: entries }).slice()]));
  create('a', { href, download: `${name}.zip` }).click();
  URL.revokeObjectURL(href);
}

document.title = `${title}: source · Physics for three.js`;
element('title').textContent = title;
element('play').setAttribute('href', `./?example=${name}`);
element('commands').textContent = `cd ${name}\n${install}\nnpx vite`;
element('download').onclick = download;
element('files').append(
  ...Object.entries(files).map(listingOf),
  ...models.map((model) => create('p', {}, create('a', { href: model, download: model }, `public/${model}`))),
);
