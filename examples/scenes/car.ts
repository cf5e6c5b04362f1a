import { addScenery } from '@engine/bvh';
import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { centreLine, createCircuit, pointAt, roadWidth } from '../circuit/circuit.ts';
import { addPad } from '../site/pad.ts';
import { addButton } from '../site/panel.ts';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
export const stage = createStage(world, { eye: [-4, 4.5, -11], target: [0, 1.8, 0], radius: 45 });

// The sand goes on for ever, and has less grip than the road.
const circuit = createCircuit();
world.addBody({ shape: plane(), friction: 0.4 });
addScenery(world, circuit, { friction: 1.3 });

// Cones stand along the edges of the road, and a wall of crates waits beyond the jump.
const coneMesh = instancedMesh(new THREE.ConeGeometry(0.3, 0.8, 16));
const cones = world.addInstances(coneMesh, { mass: 3 });
for (let i = 0; i < 80; i++) {
  const position = pointAt((i + 1) / 80, (i % 2 ? 1 : -1) * (roadWidth / 2 - 0.6), 0.42);
  cones.spawn({ position, color: colors.orange });
}
const crateMesh = instancedMesh(new THREE.BoxGeometry(0.8, 0.8, 0.8));
const crates = world.addInstances(crateMesh, { mass: 5 });
for (let row = 0; row < 6; row++) {
  for (let i = row; i < 8; i++)
    crates.spawn({ position: [0.9 * (i - row / 2 - 3.5), 0.42 + 0.8 * row, 48], color: palette[(i + row) % 7] });
}

// The car faces +z. Its wheels are children of the model, and stand where they are when it is at rest.
const [radius, rideHeight] = [0.38, 0.7];
const tyre = new THREE.CylinderGeometry(radius, radius, 0.3, 24).rotateZ(Math.PI / 2);
const wheels = [1.3, -1.3].flatMap((z) =>
  [0.95, -0.95].map((x) =>
    solidMesh(tyre, colors.ink, [x, radius - rideHeight, z]).add(
      solidMesh(new THREE.BoxGeometry(0.32, 0.5, 0.12), colors.plaster),
    ),
  ),
);
const model = new THREE.Group().add(
  solidMesh(new THREE.BoxGeometry(1.6, 0.5, 3.8), colors.blue),
  solidMesh(new THREE.BoxGeometry(1.4, 0.45, 1.7), colors.sky, [0, 0.475, -0.3]),
  ...wheels,
);
model.position.y = rideHeight + 0.02;

export const chassis = world.add(model, { mass: 1200 });
export const car = world.addVehicle({
  body: chassis,
  wheels: wheels.map((object) => ({ object, radius, width: 0.3 })),
});

addButton('Back on the road', () => {
  const distances = centreLine.getSpacedPoints(200).map((point) => point.distanceTo(model.position));
  const share = distances.indexOf(Math.min(...distances)) / 200;
  const heading = centreLine.getTangentAt(share);
  chassis.setPosition(pointAt(share, 0, 2));
  chassis.setQuaternion(new THREE.Quaternion().setFromEuler(new THREE.Euler(0, Math.atan2(heading.x, heading.z), 0)));
  chassis.setVelocity([0, 0, 0]);
  chassis.setAngularVelocity([0, 0, 0]);
});

const pad = addPad('Handbrake');
chassis.addBehavior((_, timestep) => {
  // The key that points against the motion brakes.
  const isBraking = pad.forward() * car.speed < -1;
  car.throttle = isBraking ? 0 : pad.forward();
  car.brake = Number(isBraking);
  car.handbrake = Number(pad.jump());
  // The steering wheel takes a moment to turn, and turns less at speed.
  const lock = 0.6 / (1 + car.speed ** 2 / 120);
  car.steering += THREE.MathUtils.clamp(-pad.right() * lock - car.steering, -2 * timestep, 2 * timestep);
});

// A tyre that slides leaves a mark in each step, and the oldest marks are used again.
const [markCount, squealingSlip] = [2000, 3];
const marks = instancedMesh(new THREE.CircleGeometry(0.17, 8), markCount);
marks.material = new THREE.MeshBasicMaterial({ color: colors.ink, transparent: true, opacity: 0.4, depthWrite: false });
Object.assign(marks, { count: 0, castShadow: false, frustumCulled: false });
const [mark, normal, facing] = [new THREE.Object3D(), new THREE.Vector3(), new THREE.Vector3(0, 0, 1)];
let marksMade = 0;
chassis.addBehavior(() => {
  for (const wheel of car.wheels) {
    if (wheel.slip < squealingSlip || wheel.ground?.type !== 'static') continue;
    wheel.getGroundPoint(mark.position).addScaledVector(wheel.getGroundNormal(normal), 0.01);
    mark.quaternion.setFromUnitVectors(facing, normal);
    mark.updateMatrix();
    marks.setMatrixAt(marksMade++ % markCount, mark.matrix);
    marks.count = Math.min(marksMade, markCount);
    marks.instanceMatrix.needsUpdate = true;
  }
});

stage.scene.add(circuit, coneMesh, crateMesh, marks, model);
const behind = new THREE.Vector3();
stage.start((_, delta) => {
  stage.follow(model);
  // The camera swings in behind a moving car.
  model.getWorldDirection(behind).setY(0).setLength(-11).add(model.position).setY(4.5);
  stage.camera.position.lerp(behind, 1 - Math.exp(-0.15 * Math.abs(car.speed) * delta));
});
