// The page that shows an example's source.
import 'highlight.js/styles/github.css';
import highlighter from 'highlight.js/lib/core';
import typescript from 'highlight.js/lib/languages/typescript';
import { chosenExample, fileOf } from './catalogue.ts';
import { element } from './panel.ts';

const sources = import.meta.glob<string>('../scenes/*', { query: '?raw', import: 'default', eager: true });
const { name, title } = chosenExample(location.search);

document.title = `${title}: source · Physics for three.js`;
element('title').textContent = title;
element('path').textContent = `examples/scenes/${fileOf(name)}`;
element('play').setAttribute('href', `./?example=${name}`);
highlighter.registerLanguage('typescript', typescript);
element('code').innerHTML = highlighter.highlight(sources[`../scenes/${fileOf(name)}`], {
  language: 'typescript',
}).value;
