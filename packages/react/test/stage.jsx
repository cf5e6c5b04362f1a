import { Collider, Physics } from '@engine/react';
import { plane } from '@engine/three';
import { Fragment, StrictMode } from 'react';
import { Probe, render } from './support.jsx';

/** Each test of a component runs both ways. */
export const modes = [
  ['plainly', Fragment],
  ['in StrictMode', StrictMode],
];

export const Ground = () => <Collider shape={plane()} />;

/** Renders children in a world. `show()` renders others in their place. */
export async function stage(Mode, children, props) {
  const probe = {};
  const tree = (content) => (
    <Mode>
      <Physics {...props}>
        <Probe into={probe} />
        {content}
      </Physics>
    </Mode>
  );
  const renderer = await render(tree(children));
  await renderer.until(() => probe.world);
  return { ...renderer, world: probe.world, show: (content) => renderer.update(tree(content)) };
}
