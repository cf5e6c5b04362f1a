// A component's props go three ways: to Fiber, to the engine's listeners, and to the engine's options. Whatever is not
// known here is an option, so the engine reports a misspelt prop by its name.
import type { Body, WorldEvents } from '@engine/three';
import type { ThreeElements } from '@react-three/fiber';
import type { ReactNode } from 'react';
import type { Options } from './compare.ts';
import { componentProp, withComponent } from './placement.ts';

/** A handler for each of the engine's events, such as `onContactBegin`. It may be inline, and may change at any time. */
export type EventProps<Name extends keyof WorldEvents = keyof WorldEvents> = {
  [Each in Name as `on${Capitalize<Each>}`]?: (event: WorldEvents<Body>[Each]) => void;
};

type PointerProp = `onPointer${string}` | 'onClick' | 'onDoubleClick' | 'onContextMenu' | 'onWheel';

/** The properties of an Object3D that a component passes on. */
const objectProps = [
  'name',
  'visible',
  'castShadow',
  'receiveShadow',
  'renderOrder',
  'frustumCulled',
  'dispose',
] as const;

/** The props that go to the Group that a component puts round its children. */
export interface GroupProps
  extends Pick<
    ThreeElements['group'],
    (typeof objectProps)[number] | Extract<keyof ThreeElements['group'], PointerProp>
  > {
  /** What the component draws. */
  children?: ReactNode;
}

const groupProps: ReadonlySet<string> = new Set(['children', ...objectProps]);
const pointerProp = /^on(Pointer\w+|LostPointerCapture|Click|DoubleClick|ContextMenu|Wheel)$/;
const handlerProp = /^on[A-Z]/;

export interface SplitProps {
  readonly group: Options;
  /** The handlers, by the names of their events. */
  readonly handlers: Options;
  readonly options: Options;
}

export function splitProps(props: object): SplitProps {
  const group: Record<string, unknown> = {};
  const handlers: Record<string, unknown> = {};
  const options: Record<string, unknown> = {};
  for (const key in props) {
    const value = (props as Options)[key];
    if (key === 'ref' || value === undefined) continue;
    if (groupProps.has(key)) group[key] = value;
    else if (!handlerProp.test(key)) options[key] = value;
    else if (pointerProp.test(key)) group[key] = value;
    else if (value !== null) handlers[key[2].toLowerCase() + key.slice(3)] = value;
  }
  for (const key in options) {
    const match = componentProp.exec(key);
    if (!match) continue;
    options[match[1]] = withComponent(match[1], options[match[1]], match[2], options[key]);
    delete options[key];
  }
  return { group, handlers, options };
}
