// A card of figures about a world.
import './panel.css';
import type { SceneCommands } from '@engine/three';
import { create } from './dom.ts';

/** Figures that change every frame cannot be read. */
const refreshMilliseconds = 250;

const labels = { 'update-time': 'Update per frame', bodies: 'Bodies', awake: 'Awake', matrices: 'Matrices written' };
const cells = Object.keys(labels).map((id) => create('dd', { id }, '–'));
const rows = Object.values(labels).flatMap((label, i) => [create('dt', {}, label), cells[i]]);
document.body.append(create('dl', { id: 'readout', className: 'card' }, ...rows));

/** Returns a function to call in each frame, with the frame's time and the milliseconds that its update took. */
export function createReadout(world: SceneCommands): (time: number, milliseconds: number) => void {
  let shownAt = -Infinity;
  let frames = 0;
  let millisecondSum = 0;

  return (time, milliseconds) => {
    frames++;
    millisecondSum += milliseconds;
    if (time - shownAt < refreshMilliseconds) return;
    const counts = [world.bodyCount, world.awakeCount, world.stats.matricesWritten];
    const texts = [`${(millisecondSum / frames).toFixed(2)} ms`, ...counts.map((count) => count.toLocaleString('en'))];
    for (const [i, cell] of cells.entries()) cell.textContent = texts[i];
    shownAt = time;
    frames = millisecondSum = 0;
  };
}
