// Streams of props, one colour each, from spouts that hang over whatever floor a level has.
import { type Instances, type SceneWorld, sphere } from '@engine/three';
import * as THREE from 'three';
import { palette } from '../site/props.ts';
import { levelSize } from './level.ts';

const spoutCount = 12;
const candidateCount = 60;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));
const dropHeight = 7;
/** Props leave a spout in turn from a ring of places, so that each has fallen clear before its place is used again. */
const ring = { places: 5, radius: 0.5 };
const propsPerStep = 6;
const clearance = sphere(0.3);
const up = new THREE.Vector3(0, 1, 0);

/** Places over the level, from its middle outwards; indoors, they are under the ceiling. */
export function findSpouts(world: SceneWorld, level: THREE.Object3D): THREE.Vector3[] {
  const size = new THREE.Box3().setFromObject(level).getSize(new THREE.Vector3());
  // A level at its true size may reach far out of sight.
  size.min(new THREE.Vector3(levelSize, Infinity, levelSize));
  const spouts: THREE.Vector3[] = [];
  for (let i = 0; i < candidateCount && spouts.length < spoutCount; i++) {
    // The first round covers the middle as a sunflower's seeds do. Later ones reach further, for levels with gaps.
    const spread = 0.27 + 0.05 * Math.floor(i / spoutCount);
    const radius = spread * Math.sqrt(((i % spoutCount) + 0.5) / spoutCount);
    const above = new THREE.Vector3().setFromCylindricalCoords(radius, i * goldenAngle, 0).multiply(size);
    // Unlike the engine's rays, three's pass through the back of a ceiling, as the eye does.
    const hits = new THREE.Raycaster(above.setY(size.y + 1), up.clone().negate()).intersectObject(level);
    const floor = hits.find((hit) => hit.face)?.point.addScaledVector(up, 0.01);
    if (!floor) continue;
    const height = Math.min(dropHeight, (world.castRay(floor, up)?.distance ?? Infinity) - 0.35);
    if (height > 0.5) spouts.push(floor.addScaledVector(up, height));
  }
  if (spouts.length === 0) spouts.push(new THREE.Vector3(0, size.y + dropHeight, 0));
  return spouts;
}

/** Pours `total` props, of kinds chosen at random. Returns a function that stops it and takes the props away. */
export function pour(world: SceneWorld, kinds: Instances[], spouts: THREE.Vector3[], total: number): () => void {
  const position = new THREE.Vector3();
  const quaternion = new THREE.Quaternion();
  const color = new THREE.Color();
  let turn = 0;
  let poured = 0;

  function pourOne(): void {
    const spout = turn % spouts.length;
    const place = Math.floor(turn++ / spouts.length) % ring.places;
    position.setFromCylindricalCoords(ring.radius, (2 * Math.PI * place) / ring.places, 0).add(spouts[spout]);
    if (world.overlap(clearance, position).length > 0) return;
    kinds[THREE.MathUtils.randInt(0, kinds.length - 1)].spawn({
      position,
      quaternion: quaternion.random(),
      scale: THREE.MathUtils.randFloat(0.75, 1.1),
      velocity: [0, -4, 0],
      color: color.set(palette[spout % palette.length]).offsetHSL(0, 0, THREE.MathUtils.randFloatSpread(0.12)),
    });
    poured++;
  }

  const stop = world.use({
    beforeStep() {
      for (let i = 0; i < propsPerStep && poured < total; i++) pourOne();
    },
  });
  return () => {
    stop();
    for (const body of kinds.flatMap((kind) => [...kind])) body.remove();
  };
}
