import { useWorld } from '@engine/react';
import { act, create } from '@react-three/test-renderer';
import { Component, use, useSyncExternalStore } from 'react';
import * as THREE from 'three';
import { expect, onTestFinished, vi } from 'vitest';

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
// Fiber makes a Clock for each root, of which three.js warns.
THREE.setConsoleFunction((type, text, ...rest) => text.includes('Clock') || console[type](text, ...rest));

export const timestep = 1 / 60;
export const weightless = [0, 0, 0];

/** Hands over the world of the `<Physics>` that it is in. */
export function Probe({ into }) {
  into.world = useWorld();
  return null;
}

/** Renders an element until the end of the test, which fails if React has complained of anything but a caught error. */
export async function render(element, options) {
  const complaints = vi.spyOn(console, 'error').mockImplementation(() => {});
  const renderer = await create(element, options);
  onTestFinished(async () => {
    await renderer.unmount();
    const texts = complaints.mock.calls.filter(([first]) => typeof first === 'string');
    complaints.mockRestore();
    expect(texts).toEqual([]);
  });
  async function play(frames) {
    await act(async () => {
      for (let i = 0; i < frames; i++) await renderer.advanceFrames(1, timestep);
    });
  }
  /** Lets loading go on until a condition holds. */
  async function until(condition) {
    while (!condition()) await act(() => new Promise((resolve) => setTimeout(resolve, 2)));
    await act(async () => {});
  }
  return { ...renderer, play, until };
}

/** Returns a component that suspends until `arrive()` is called, and then shows its children. */
export function lateComponent() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  const Late = ({ children }) => use(promise) ?? children;
  return { Late, arrive: () => act(async () => resolve()) };
}

/** Returns a component that renders whatever `set()` was last given, with no render of its parents. */
export function slot(content) {
  const listeners = new Set();
  const subscribe = (listener) => listeners.add(listener) && (() => listeners.delete(listener));
  const Slot = () => useSyncExternalStore(subscribe, () => content);
  const set = (next) =>
    act(async () => {
      content = next;
      for (const listener of listeners) listener();
    });
  return { Slot, set };
}

export class Boundary extends Component {
  state = {};
  static getDerivedStateFromError = (error) => ({ error });
  componentDidCatch(error) {
    this.props.errors.push(error);
  }
  render() {
    return this.state.error ? null : this.props.children;
  }
}

export const Box = ({ size = [1, 1, 1], ...props }) => (
  <mesh {...props}>
    <boxGeometry args={size} />
  </mesh>
);

export const cube = (side = 1) => new THREE.Mesh(new THREE.BoxGeometry(side, side, side));

export const topAt = (world, x, z = 0) => world.castRay([x, 50, z], [0, -1, 0])?.point.y;

export const near = (x, y, z, digits = 3) => ({
  x: expect.closeTo(x, digits),
  y: expect.closeTo(y, digits),
  z: expect.closeTo(z, digits),
});
