// The ways from one example to the others: a tile for each, and links to its neighbours.
import { catalogue, type Example } from './catalogue.ts';
import { element } from './panel.ts';

const create = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>) =>
  Object.assign(document.createElement(tag), properties);

function tileOf({ name, title, about }: Example, isCurrent: boolean): HTMLElement {
  const play = create('a', { className: 'play', href: `?example=${name}`, ariaCurrent: isCurrent ? 'page' : null });
  const src = new URL(`./thumbnails/${name}.webp`, import.meta.url).href;
  play.append(create('img', { loading: 'lazy', alt: '', src }), title);
  const source = create('a', { className: 'source', href: `source.html?example=${name}`, textContent: 'Source' });
  const tile = document.createElement('li');
  // The sentences after the first say which keys to press.
  tile.append(play, source, create('p', { textContent: about.replace(/(?<=\.) .*/, '') }));
  return tile;
}

export function fillGallery(current: Example): void {
  element('tiles').append(...catalogue.map((example) => tileOf(example, example === current)));
  const neighbour = (by: number) => catalogue[(catalogue.indexOf(current) + by + catalogue.length) % catalogue.length];
  const [previous, next] = [neighbour(-1), neighbour(1)];
  Object.assign(element('previous'), { href: `?example=${previous.name}`, textContent: `‹ ${previous.title}` });
  Object.assign(element('next'), { href: `?example=${next.name}`, textContent: `${next.title} ›` });
}
