// The ways from one example to the others: a tile for each under its subject, and links to its neighbours.
import { catalogue, type Example, subjects } from './catalogue.ts';
import { create, element } from './dom.ts';

function tileOf({ name, title, about }: Example, isCurrent: boolean): HTMLElement {
  const src = new URL(`./thumbnails/${name}.webp`, import.meta.url).href;
  const picture = create('img', { loading: 'lazy', alt: '', src });
  const ariaCurrent = isCurrent ? 'page' : null;
  return create(
    'li',
    {},
    create('a', { className: 'play', href: `?example=${name}`, ariaCurrent }, picture, title),
    create('a', { className: 'source', href: `source.html?example=${name}` }, 'Source'),
    // The sentences after the first say which keys to press.
    create('p', {}, about.replace(/(?<=\.) .*/, '')),
  );
}

export function fillGallery(current: Example): void {
  for (const [subject, examples] of Object.entries(subjects)) {
    const tiles = examples.map((example) => tileOf(example, example === current));
    element('tiles').append(create('h3', {}, subject), create('ul', {}, ...tiles));
  }
  const neighbour = (by: number) => catalogue[(catalogue.indexOf(current) + by + catalogue.length) % catalogue.length];
  const [previous, next] = [neighbour(-1), neighbour(1)];
  Object.assign(element('previous'), { href: `?example=${previous.name}`, textContent: `‹ ${previous.title}` });
  Object.assign(element('next'), { href: `?example=${next.name}`, textContent: `${next.title} ›` });
}
