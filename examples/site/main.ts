import { chosenExample, fileOf } from './catalogue.ts';
import { fillGallery } from './gallery.ts';
import { element, showMessage } from './panel.ts';

const scenes = import.meta.glob('../scenes/*');
const example = chosenExample(location.search);
fillGallery(example);
document.title = `${example.title} · Physics for three.js`;
element('title').textContent = example.title;
element('about').textContent = example.about;
element('source').setAttribute('href', `source.html?example=${example.name}`);

// Not awaited: a bundled example may import this module's chunk, and would then wait for itself.
scenes[`../scenes/${fileOf(example.name)}`]().then(
  () => showMessage(''),
  (error) => {
    showMessage(`This example could not start: ${error.message}`);
    throw error;
  },
);
