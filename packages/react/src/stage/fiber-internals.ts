// All that the package knows of the private side of Fiber and React. The peer ranges start at the versions tested.
import { _roots, type Instance, type RootStore } from '@react-three/fiber';
import type { Object3D } from 'three';
import type { Options } from '../props/compare.ts';

const instanceOf = (object: Object3D) => (object as { __r3f?: Instance }).__r3f;

/** Returns the props of an object's element, if it has one. Fiber replaces them on a change, and never edits them. */
export const propsOf = (object: Object3D): Options | undefined => instanceOf(object)?.props;

/** Whether Suspense or Activity hides an object's element. */
export const isHiddenByReact = (object: Object3D): boolean => instanceOf(object)?.isHidden === true;

/** React's root. Each commit assigns the finished tree to `current`, after its mutations and before its layout effects. */
interface ReactRoot {
  current: unknown;
}

function reactRootOf(store: RootStore): ReactRoot | undefined {
  const { previousRoot } = store.getState();
  if (previousRoot) return reactRootOf(previousRoot);
  return [..._roots.values()].find((root) => root.store === store)?.fiber;
}

const listenersByRoot = new WeakMap<ReactRoot, Set<() => void>>();

function interceptCommits(root: ReactRoot): Set<() => void> {
  const listeners = new Set<() => void>();
  let { current } = root;
  Object.defineProperty(root, 'current', {
    get: () => current,
    set(tree) {
      current = tree;
      for (const listener of listeners) listener();
    },
  });
  listenersByRoot.set(root, listeners);
  return listeners;
}

/**
 * Calls `listener` in each commit of a canvas, and returns a function that stops the calls.
 *
 * A child may change by its own state, with no render of the body round it, and nothing public gives notice of that. A
 * request for a frame would not do as one, since controls make them too, and Fiber makes none while one is pending.
 */
export function watchCommits(store: RootStore, listener: () => void): () => void {
  const root = reactRootOf(store);
  // A canvas that is being unmounted has no root.
  const listeners = root && (listenersByRoot.get(root) ?? interceptCommits(root));
  listeners?.add(listener);
  return () => listeners?.delete(listener);
}
