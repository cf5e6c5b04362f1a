import { catalogue } from './catalogue.ts';
import { element, showMessage } from './panel.ts';

const wanted = new URLSearchParams(location.search).get('example');
const example = catalogue.find(({ name }) => name === wanted) ?? catalogue[0];

for (const { name, title } of catalogue) {
  const link = Object.assign(document.createElement('a'), { href: `?example=${name}`, textContent: title });
  if (name === example.name) link.ariaCurrent = 'page';
  element('menu').append(link);
}
document.title = `${example.title} · Physics for three.js`;
element('title').textContent = example.title;
element('about').textContent = example.about;
element('source').textContent = `examples/scenes/${example.name}.ts`;

// Not awaited: a bundled example may import this module's chunk, and would then wait for itself.
import(`../scenes/${example.name}.ts`).then(
  () => showMessage(''),
  (error) => {
    showMessage(`This example could not start: ${error.message}`);
    throw error;
  },
);
