// A child may change by its own state, with no render of the body round it, and three.js gives no notice of that. Fiber
// does ask for a frame whenever it changes an object, so that request is the notice.
import type { RootState, RootStore } from '@react-three/fiber';

interface Watch {
  readonly listeners: Set<() => void>;
  /** Fiber's own function, which tells no listener. */
  readonly invalidate: RootState['invalidate'];
}

const watches = new WeakMap<RootStore, Watch>();

/** Asks for a frame without telling the listeners. */
export function requestFrame(store: RootStore): void {
  (watches.get(store) ?? store.getState()).invalidate();
}

/** Whether a frame has been asked for. For as long as it has, Fiber changes objects without asking again. */
export const isFrameRequested = (state: RootState): boolean => state.internal.frames > 0;

/** Calls `listener` when Fiber may have changed the scene. Returns a function that stops the calls. */
export function watchChanges(store: RootStore, listener: () => void): () => void {
  const watch = watches.get(store) ?? { listeners: new Set(), invalidate: store.getState().invalidate };
  const { listeners, invalidate } = watch;
  if (!watches.has(store)) {
    watches.set(store, watch);
    store.setState({
      invalidate(frames) {
        for (const each of listeners) each();
        invalidate(frames);
      },
    });
  }
  listeners.add(listener);
  return () => {
    if (!listeners.delete(listener) || listeners.size > 0) return;
    watches.delete(store);
    store.setState({ invalidate });
  };
}
