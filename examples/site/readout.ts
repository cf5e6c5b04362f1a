import type { SceneCommands } from '@engine/three';
import { element } from './panel.ts';

/** Figures that change every frame cannot be read. */
const refreshMilliseconds = 250;

/** Returns a function to call each frame, with its time, the steps it took and the milliseconds they cost. */
export function createReadout(world: SceneCommands): (time: number, steps: number, milliseconds: number) => void {
  let shownAt = -Infinity;
  let stepSum = 0;
  let millisecondSum = 0;

  return (time, steps, milliseconds) => {
    stepSum += steps;
    millisecondSum += milliseconds;
    if (time - shownAt < refreshMilliseconds || stepSum === 0) return;
    element('step-time').textContent = `${(millisecondSum / stepSum).toFixed(2)} ms`;
    element('bodies').textContent = world.bodyCount.toLocaleString('en');
    element('awake').textContent = world.awakeCount.toLocaleString('en');
    element('matrices').textContent = world.stats.matricesWritten.toLocaleString('en');
    shownAt = time;
    stepSum = millisecondSum = 0;
  };
}
