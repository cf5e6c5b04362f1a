import type { Body, SceneCommands, SceneWorld, WorldEvents } from '@engine/three';
import { useEffect, useInsertionEffect, useLayoutEffect, useRef, useState } from 'react';
import { invalid } from './props/errors.ts';
import { useFail } from './stage/binding.ts';
import { useStage } from './stage/stage.ts';

/** Returns the world of the nearest `<Physics>`. Under `worker`, write `useWorld<WorkerWorld>()`. */
export function useWorld<World extends SceneCommands = SceneWorld>(): World {
  return useStage('useWorld').world as unknown as World;
}

class Subscription {
  isShown = false;
  stop: (() => void) | undefined;

  end(): void {
    this.stop?.();
    this.stop = undefined;
  }
}

/**
 * Subscribes once for each `topic`, and calls whichever callback is the latest. Its errors go to an error boundary. The
 * subscription lasts as the object of `useBinding()` does, and so goes on while Suspense hides the component.
 */
function useSubscription<Argument>(
  call: string,
  topic: string,
  callback: (argument: Argument) => void,
  subscribe: (world: SceneWorld, listener: (argument: Argument) => void) => () => void,
): void {
  const stage = useStage(call);
  if (typeof callback !== 'function') throw invalid(call, 'callback', 'a function', callback);
  const fail = useFail();
  const latest = useRef(callback);
  useInsertionEffect(() => {
    latest.current = callback;
  });
  const [subscription] = useState(() => new Subscription());
  // biome-ignore lint/correctness/useExhaustiveDependencies: another world or topic ends the subscription
  useInsertionEffect(() => () => subscription.end(), [stage, topic]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `topic` stands for `subscribe`, and every `fail` does the same
  useLayoutEffect(() => {
    if (!stage.isLive) return undefined;
    subscription.isShown = true;
    subscription.stop ??= subscribe(stage.world as SceneWorld, (argument) => {
      try {
        latest.current(argument);
      } catch (error) {
        fail(error);
      }
    });
    return () => {
      subscription.isShown = false;
    };
  }, [stage, topic]);
  useEffect(
    () => () => {
      if (!subscription.isShown) subscription.end();
    },
    [subscription],
  );
}

/** Calls `callback` before each fixed step, which is the time to apply forces. A worker world cannot do this. */
export function useBeforeStep(callback: (world: SceneWorld) => void): void {
  useSubscription('useBeforeStep', '', callback, (world, beforeStep) => world.use({ beforeStep }));
}

/** Calls `callback` after each fixed step and its events. A worker world cannot do this. */
export function useAfterStep(callback: (world: SceneWorld) => void): void {
  useSubscription('useAfterStep', '', callback, (world, afterStep) => world.use({ afterStep }));
}

/** Calls `listener` for each such event in the world, as `world.on()` does. */
export function useWorldEvent<Name extends keyof WorldEvents>(
  event: Name,
  listener: (event: WorldEvents<Body>[Name]) => void,
): void {
  useSubscription('useWorldEvent', event, listener, (world, deliver) => world.on(event, deliver));
}
