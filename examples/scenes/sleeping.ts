import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { colors, instancedMesh, paint, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [0, 12, 60], target: [0, 0, 40], radius: 30 });
world.addBody({ type: 'static', shape: plane() });

const [columns, rows, spacing] = [400, 250, 0.6];
const mesh = instancedMesh(new THREE.BoxGeometry(0.3, 0.3, 0.3), columns * rows);
mesh.castShadow = false;
const matrix = new THREE.Matrix4();
const asleep = new THREE.Color(colors.sky);
for (let i = 0; i < mesh.count; i++) {
  const x = spacing * ((i % columns) - columns / 2);
  const z = spacing * (Math.floor(i / columns) - rows / 2);
  mesh.setMatrixAt(i, matrix.makeRotationY(Math.random() * Math.PI).setPosition(x, 0.15, z));
  mesh.setColorAt(i, asleep);
}
world.addInstances(mesh, { mass: 1, asleep: true });
world.on('wake', ({ body }) => paint(mesh, body, colors.coral));
world.on('sleep', ({ body }) => paint(mesh, body, asleep));

const ballMesh = solidMesh(new THREE.SphereGeometry(1.6), colors.yellow, [0, 1.9, 40]);
stage.scene.add(mesh, ballMesh);

// The ball steers along a spiral that breathes in and out, so that it keeps finding fresh ground.
const velocity = new THREE.Vector3();
const goal = new THREE.Vector3();
const position = new THREE.Vector3();
world.add(ballMesh, { mass: 5000, canSleep: false }).addBehavior((ball, timestep) => {
  const seconds = world.stepCount * timestep;
  goal.setFromCylindricalCoords(40 + 22 * Math.sin(0.07 * seconds), 0.2 * (seconds + 1), 0);
  goal.sub(ball.getPosition(position)).setY(0).clampLength(0, 12);
  ball.applyForce(
    goal
      .sub(ball.getVelocity(velocity))
      .setY(0)
      .multiplyScalar(4 * ball.mass),
  );
});

stage.start(() => stage.follow(ballMesh));
