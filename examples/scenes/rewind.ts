import { createWorld, plane, type Snapshot } from '@engine/three';
import * as THREE from 'three';
import { addToggle } from '../site/panel.ts';
import { colors, instancedMesh, palette } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [13, 8, 18], target: [0, 2.5, 0], radius: 16 });
world.addBody({ type: 'static', shape: plane() });

const brickMesh = instancedMesh(new THREE.BoxGeometry(0.9, 0.5, 0.5));
const ballMesh = instancedMesh(new THREE.SphereGeometry(0.6));
stage.scene.add(brickMesh, ballMesh);
const bricks = world.addInstances(brickMesh, { mass: 5 });
const balls = world.addInstances(ballMesh, { mass: 60 });

const [courses, bricksAround, radius] = [14, 16, 2.65];
const up = new THREE.Vector3(0, 1, 0);
for (let course = 0; course < courses; course++) {
  for (let i = 0; i < bricksAround; i++) {
    const angle = (2 * Math.PI * (i + course / 2)) / bricksAround;
    bricks.spawn({
      position: new THREE.Vector3().setFromCylindricalCoords(radius, angle, 0.25 + 0.5 * course),
      quaternion: new THREE.Quaternion().setFromAxisAngle(up, angle),
      color: palette[course % palette.length],
    });
  }
}

// The shots depend on the step count alone, which goes back with the world.
const stepsBetweenShots = 70;
function shoot(): void {
  const shot = world.stepCount / stepsBetweenShots;
  if (!Number.isInteger(shot) || shot < 1 || shot > 6) return;
  const position = new THREE.Vector3().setFromCylindricalCoords(12, 2.2 * shot + 3, 1);
  balls.spawn({
    position,
    velocity: position
      .clone()
      .multiplyScalar(-1.6)
      .setY(9 - shot),
    color: colors.ink,
  });
}

// Every fourth step of the last ten seconds. A snapshot that is no longer needed lends its storage to the next.
const [stepsBetweenSnapshots, mostSnapshots] = [4, 150];
const past: Snapshot[] = [];
const spare: Snapshot[] = [];
let isRewinding = false;
world.use({
  beforeStep() {
    if (!isRewinding && world.stepCount % stepsBetweenSnapshots === 0) {
      past.push(world.snapshot(past.length === mostSnapshots ? past.shift() : spare.pop()));
    }
    shoot();
  },
  afterStep() {
    if (!isRewinding || past.length === 0) return;
    world.restore(past[past.length - 1]);
    if (past.length > 1) spare.push(past.pop() as Snapshot);
  },
});

addToggle('Rewind', (on) => {
  isRewinding = on;
});
stage.pushOnClick(1.5);
stage.start();
