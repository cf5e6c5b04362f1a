// The meshes of a racing circuit. There is no physics here.
import * as THREE from 'three';
import { colors, solidMesh } from '../site/props.ts';

export const roadWidth = 11;
const roadHeight = 0.02;
const kerb = { width: 1.1, height: 0.1 };
/** The road is cut into this many lengths, each of which has one stripe of the kerbs. */
const lengths = 240;

const bends = [
  [0, 0],
  [0, 30],
  [0, 60],
  [14, 88],
  [46, 94],
  [68, 72],
  [62, 38],
  [84, 8],
  [106, -22],
  [96, -58],
  [56, -72],
  [14, -62],
  [0, -30],
];

/** The middle of the road. It starts at the origin, and heads along +z. */
export const centreLine = new THREE.CatmullRomCurve3(
  bends.map(([x, z]) => new THREE.Vector3(x, 0, z)),
  true,
);

/** Returns the point at a share of the lap, `left` metres from the middle of the road. */
export function pointAt(share: number, left = 0, height = 0): THREE.Vector3 {
  const { x, z } = centreLine.getTangentAt(share % 1);
  return centreLine.getPointAt(share % 1).add(new THREE.Vector3(left * z, height, -left * x));
}

/** Sweeps a cross-section, as `[left, height]` from right to left, round the lap in stripes of the given colours. */
function sweep(section: number[][], stripes: number[]): THREE.Mesh {
  const points: THREE.Vector3[] = [];
  const shades: number[] = [];
  for (let i = 0; i < lengths; i++) {
    const [near, far] = [i, i + 1].map((end) => section.map(([left, height]) => pointAt(end / lengths, left, height)));
    for (let j = 1; j < section.length; j++) points.push(near[j - 1], far[j - 1], far[j], near[j - 1], far[j], near[j]);
    while (shades.length < 3 * points.length) shades.push(...new THREE.Color(stripes[i % stripes.length]));
  }
  const geometry = new THREE.BufferGeometry().setFromPoints(points);
  geometry.setAttribute('color', new THREE.Float32BufferAttribute(shades, 3)).computeVertexNormals();
  const mesh = solidMesh(geometry, 0xffffff);
  mesh.material.vertexColors = true;
  mesh.castShadow = false;
  return mesh;
}

export function createCircuit(): THREE.Group {
  const road = sweep(
    [-roadWidth / 2, roadWidth / 2].map((left) => [left, roadHeight]),
    [0x596078],
  );
  const kerbs = [-roadWidth / 2 - kerb.width, roadWidth / 2].map((right) =>
    sweep(
      [0, 0.1, 0.9, 1].map((share, i) => [right + share * kerb.width, i % 3 ? kerb.height : 0]),
      [colors.coral, colors.plaster],
    ),
  );
  const startLine = solidMesh(new THREE.BoxGeometry(roadWidth, 0.067, 0.8), colors.plaster, [0, 0.034, 4]);
  const jump = solidMesh(new THREE.BoxGeometry(6, 1.2, 9).translate(0, -0.6, 4.5), colors.yellow, [0, 0, 22]);
  jump.rotation.x = -0.13;
  road.name = 'road';
  jump.name = 'jump';
  return new THREE.Group().add(road, ...kerbs, startLine, jump);
}
