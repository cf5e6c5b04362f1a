// Everything here has its real size and weight, and the world has its default settings.
import { addScenery } from '@engine/bvh';
import { type BodyOptions, createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { dragWithPointer } from '../site/drag.ts';
import { addButton } from '../site/panel.ts';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [-0.2, 0.72, 1.2], target: [0, 0.02, 0.04], radius: 1 });
world.addBody({ type: 'static', shape: plane() });

function pieces(geometry: THREE.BufferGeometry, options: Pick<BodyOptions, 'mass' | 'friction' | 'restitution'>) {
  const mesh = instancedMesh(geometry);
  stage.scene.add(mesh);
  return world.addInstances(mesh, options);
}
const heading = (angle: number) => new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, angle);

// A tower of 54 wooden blocks, less the middle one of every third layer.
const blocks = pieces(new THREE.BoxGeometry(0.075, 0.015, 0.024), { mass: 0.017 });
for (let layer = 0; layer < 18; layer++) {
  const quaternion = heading((layer * Math.PI) / 2);
  for (const side of layer % 3 === 1 ? [-1, 1] : [-1, 0, 1]) {
    const position = new THREE.Vector3(0, 0.015 * (layer + 0.5), 0.0255 * side).applyQuaternion(quaternion);
    position.add({ x: 0.45, y: 0, z: 0.2 });
    blocks.spawn({ position, quaternion, color: palette[layer % 3] });
  }
}

// Stacks of coins, each 2 mm thick, and one coin that spins on its edge.
const coins = pieces(new THREE.CylinderGeometry(0.012, 0.012, 0.002), { mass: 0.007 });
for (const [stack, count] of [30, 20, 12].entries()) {
  for (let i = 0; i < count; i++) {
    const position = [0.16 + 0.035 * stack + 0.0006 * Math.sin(2 * i), 0.002 * (i + 0.5), 0.42] as const;
    coins.spawn({ position, color: i % 2 ? colors.yellow : colors.orange });
  }
}
const onEdge = new THREE.Quaternion().setFromEuler(new THREE.Euler(1.4, 0, 0));
coins.spawn({ position: [0.08, 0.0121, 0.44], quaternion: onEdge, angularVelocity: [0, 60, 0], color: colors.yellow });

// A winding row of dominoes.
const dominoes = pieces(new THREE.BoxGeometry(0.024, 0.048, 0.0075), { mass: 0.009, friction: 0.3 });
const wave = Array.from(
  { length: 40 },
  (_, i) => new THREE.Vector3(0.02 * i - 0.5, 0.024, 0.24 + 0.08 * Math.sin(0.3 * i)),
);
const row = new THREE.CatmullRomCurve3(wave);
const [firstDomino] = row.getSpacedPoints(40).map((position, i) => {
  const { x, z } = row.getTangentAt(i / 40);
  return dominoes.spawn({ position, quaternion: heading(Math.atan2(x, z)), color: i % 2 ? colors.blue : colors.sky });
});

// A small pool table. Its bed is a mesh with six holes.
const outline = new THREE.Shape().moveTo(-0.5, -0.26).lineTo(0.5, -0.26).lineTo(0.5, 0.26).lineTo(-0.5, 0.26);
for (const x of [-0.455, 0, 0.455]) {
  for (const y of [-0.215, 0.215]) outline.holes.push(new THREE.Path().absarc(x, y, 0.04, 0, 2 * Math.PI));
}
const bed = new THREE.ExtrudeGeometry(outline, { depth: 0.06, bevelEnabled: false }).rotateX(-Math.PI / 2);
const [felt, wood] = [0x0b7a62, 0x9a5b34];
const table = new THREE.Group().add(solidMesh(bed, felt));
for (const side of [-1, 1]) {
  table.add(solidMesh(new THREE.BoxGeometry(1.06, 0.1, 0.03), wood, [0, 0.05, 0.275 * side]));
  table.add(solidMesh(new THREE.BoxGeometry(0.03, 0.1, 0.52), wood, [0.515 * side, 0.05, 0]));
}
table.position.z = -0.26;
stage.scene.add(table);
addScenery(world, table);

const radius = 0.0286;
const balls = pieces(new THREE.SphereGeometry(radius, 24, 16), { mass: 0.17, friction: 0.1, restitution: 0.9 });
const cueBall = balls.spawn({ position: [-0.3, 0.06 + radius, -0.26], color: colors.plaster });
for (let rank = 0; rank < 5; rank++) {
  for (let i = 0; i <= rank; i++) {
    const position = [0.12 + 1.74 * radius * rank, 0.06 + radius, -0.26 + 2.005 * radius * (i - rank / 2)] as const;
    balls.spawn({ position, color: palette[(3 * rank + i) % palette.length] });
  }
}

// A second in, a flick starts the dominoes and the cue ball breaks.
world.use({
  beforeStep() {
    if (world.stepCount !== 60) return;
    firstDomino.applyImpulse(row.getTangentAt(0).multiplyScalar(0.001), row.getPointAt(0).setY(0.045));
    cueBall.setVelocity([3, 0, 0.02]);
  },
});
const start = world.snapshot();
addButton('Set up again', () => world.restore(start));
dragWithPointer(world, stage);
stage.start();
