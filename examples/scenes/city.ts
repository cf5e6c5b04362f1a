import { createWorld } from '@engine/three';
import { buildCity } from '../city/city.ts';
import { dragWithPointer } from '../site/drag.ts';
import { addButton, addToggle } from '../site/panel.ts';
import { colors, paint } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [7, 13, 45], target: [3, 0, 24], radius: 40 });
export const { crateMesh, walkers, setWalkerCount } = buildCity(world, stage.scene);
world.on('wake', ({ body }) => paint(crateMesh, body, colors.pink));
world.on('sleep', ({ body }) => paint(crateMesh, body, colors.sky));

setWalkerCount(50);
for (const count of [25, 50, 100]) addButton(`${count} walkers`, () => setWalkerCount(count));
addToggle('Faint', (faint) => {
  for (const { ragdoll } of walkers) {
    ragdoll.strength = ragdoll.balance = faint ? 0 : 1;
    if (!faint) ragdoll.reset();
  }
});

dragWithPointer(world, stage);
stage.start();
