import { PhysicsHelper, type SceneWorld, type WorldOptions } from '@engine/three';
import { useFrame, useStore } from '@react-three/fiber';
import { type ReactNode, type Ref, use, useEffect, useInsertionEffect, useLayoutEffect, useRef, useState } from 'react';
import { BodyContext } from './bindings/body.ts';
import { isLiveKey, WorldBinding } from './bindings/world.ts';
import { isSame, pick } from './props/compare.ts';
import { refuseRapierProps } from './props/rapier-names.ts';
import { type EventProps, splitProps } from './props/split.ts';
import { useBinding, useFail } from './stage/binding.ts';
import { watchCommits } from './stage/fiber-internals.ts';
import { type AnyWorld, SpareWorld } from './stage/spare-worlds.ts';
import { Stage, StageContext } from './stage/stage.ts';

/**
 * The props of `<Physics>`. `gravity`, `substeps`, `maxStepsPerFrame`, `sleep` and `impactThreshold` change in place. A
 * change to another of the world's options makes a new world, and mounts the children again.
 */
export interface PhysicsProps extends WorldOptions, EventProps {
  /** Whether time stands still. The default is false. */
  paused?: boolean;
  /** Whether colliders, contacts and joints are drawn. The default is false. */
  debug?: boolean;
  /** Whether the world steps in a worker, which needs `@engine/worker`. The default is false. */
  worker?: boolean;
  /** Where to find `@engine/worker/worker.js`, for a page whose content security policy forbids `blob:` workers. */
  workerUrl?: string | URL;
  /** The `useFrame` priority of the steps. The default of -1 has them come before your own callbacks. */
  priority?: number;
  /** Receives the world. */
  ref?: Ref<SceneWorld>;
  /** The scene. */
  children?: ReactNode;
}

/** Whether a prop is one that a world is made with, and keeps for life. */
const isFixedKey = (key: string): boolean => !isLiveKey(key) && key !== 'paused';

/** Gives its children a world, and steps that in each frame. It suspends until the engine has loaded. */
export function Physics({ children, debug, priority = -1, worker, ...props }: PhysicsProps): ReactNode {
  refuseRapierProps('<Physics>', props);
  const options = { ...pick(splitProps(props).options, isFixedKey), worker: worker || undefined };
  const owned = useRef<SpareWorld>(undefined);
  const [, renderAgain] = useState({});
  const spare =
    owned.current && isSame(owned.current.options, options) ? owned.current : SpareWorld.borrow(options, owned);
  const world = use(spare.promise);

  const claim = (): boolean => {
    owned.current = spare.claim() ? spare : undefined;
    return owned.current !== undefined;
  };
  useLayoutEffect(() => {
    if (!world) {
      spare.claim();
      throw spare.error;
    }
    // A render that took very long may find that its world has gone to another.
    if (!owned.current) renderAgain({});
  });
  if (!world) return null;
  return (
    <Simulation key={spare.id} world={world} claim={claim} priority={priority}>
      <Settings {...props} />
      {children}
      {debug && <Debug world={world} />}
    </Simulation>
  );
}

interface SimulationProps {
  world: AnyWorld;
  claim(): boolean;
  priority: number;
  children: ReactNode;
}

/** Lives exactly as long as one world. */
function Simulation({ world, claim, priority, children }: SimulationProps): ReactNode {
  const store = useStore();
  const [stage] = useState(() => new Stage(world, store));
  const fail = useFail();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a world is claimed once
  useInsertionEffect(() => {
    stage.isLive = claim();
  }, []);
  useLayoutEffect(() => {
    const stopWatching = watchCommits(store, stage.markSceneChanged);
    return () => {
      stopWatching();
      stage.stopWaiting();
    };
  }, [store, stage]);
  useFrame((state, deltaSeconds) => {
    try {
      stage.runFrame(state, deltaSeconds);
    } catch (error) {
      fail(error);
    }
  }, priority);
  return (
    <StageContext value={stage}>
      {/* A body round this <Physics> is of another world. */}
      <BodyContext value={undefined}>{children}</BodyContext>
      <Disposal stage={stage} />
    </StageContext>
  );
}

/** It comes before the children, so that their effects find the world as the props describe it. */
function Settings(props: PhysicsProps): null {
  useBinding('<Physics>', (call, stage) => new WorldBinding(call, stage), props as { ref?: Ref<AnyWorld> });
  return null;
}

/**
 * It comes after the children, so that their effects can use the world as they are cleaned up. Only an unmount ends an
 * insertion effect, whereas StrictMode and Activity end a passive one too.
 */
function Disposal({ stage }: { stage: Stage }): null {
  const [state] = useState({ isConnected: false, mustDispose: false });
  useInsertionEffect(
    () => () => {
      state.mustDispose = stage.isLive;
      stage.isLive = false;
      if (state.mustDispose && !state.isConnected) stage.world.dispose();
    },
    [stage, state],
  );
  useEffect(() => {
    state.isConnected = true;
    return () => {
      state.isConnected = false;
      if (state.mustDispose) stage.world.dispose();
    };
  }, [stage, state]);
  return null;
}

function Debug({ world }: { world: AnyWorld }): ReactNode {
  const [helper] = useState(() => new PhysicsHelper(world));
  useEffect(() => () => helper.dispose(), [helper]);
  return <primitive object={helper} />;
}
