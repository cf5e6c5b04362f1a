// What a careless user puts in the place of a good argument.
import { heightfield } from '@engine/bvh';
import { box, plane, sphere } from '@engine/core';
import * as THREE from 'three';
import { creature, skeletonOf } from './valid.js';

const isPlain = (value) => value?.constructor === Object && !('parser' in value);

/** No argument or option takes these, but those that take anything. */
export const nonsense = [NaN, Symbol('mistake'), 7n, 'nonsense', Promise.resolve(), new Map([['x', 1]])];

/** Made anew each time, since a getter fills what it is given. */
const strays = () => [undefined, null, true, 0, -1, '1', '', [], {}, [NaN, 0, 0], [[]], () => {}, Object.create(null)];
const extremes = [Infinity, -Infinity, 1e300, 1e39, -1e39, 2 ** 32, 1e12, 1e6, 9999, 499, 0.5, 1e-9, 1e-40, 5e-324];

const edited = (value, edit) => {
  edit(value);
  return value;
};

function brokenGeometries() {
  const cube = (edit) => edited(new THREE.BoxGeometry(), edit);
  return [
    new THREE.BufferGeometry(),
    new THREE.BoxGeometry(0, 0, 0),
    new THREE.BoxGeometry(1, 0, 0),
    new THREE.BoxGeometry(1e30, 1, 1),
    new THREE.BoxGeometry(1e-30, 1e-30, 1e-30),
    new THREE.BoxGeometry(NaN, 1, 1),
    new THREE.SphereGeometry(-1, 4, 3),
    cube(({ attributes }) => attributes.position.setX(5, NaN)),
    cube(({ index }) => index.setX(4, 999)),
    cube((geometry) => geometry.setIndex(new THREE.Float32BufferAttribute([0, 1.5, NaN], 1))),
    cube((geometry) => geometry.deleteAttribute('position')),
    cube((geometry) => geometry.setDrawRange(NaN, NaN)),
    cube((geometry) => geometry.setDrawRange(0.5, -3)),
    new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute([0, 0, 1, 0, 0, 1], 2)),
    new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute([0, 0, 1, 0, 0, 1, 1], 3)),
  ];
}

/** Each misplaces an object. */
export const misplacings = [
  ({ position }) => position.setX(NaN),
  ({ position }) => position.setY(1e30),
  ({ scale }) => scale.setScalar(0),
  ({ scale }) => scale.setY(0),
  ({ scale }) => scale.setScalar(1e20),
  ({ scale }) => scale.setScalar(1e-20),
  ({ scale }) => scale.setZ(-1),
  ({ quaternion }) => quaternion.set(0, 0, 0, 0),
  ({ quaternion }) => quaternion.set(0, NaN, 0, 1),
];

function brokenObjects(good) {
  const make = (geometry = new THREE.BoxGeometry()) => {
    if (good.isInstancedMesh) return new THREE.InstancedMesh(geometry, undefined, 2);
    return good.isLine ? new THREE.Line(geometry) : new THREE.Mesh(geometry);
  };
  const instanced = (edit) => edited(new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 2), edit);
  return [
    ...brokenGeometries().map(make),
    ...misplacings.map((misplace) => edited(make(), misplace)),
    ...[-1, 0.5, 9, NaN].map((count) => instanced((mesh) => Object.assign(mesh, { count }))),
    instanced(({ instanceMatrix }) => instanceMatrix.array.fill(NaN, 16)),
    edited(make(), (mesh) => Object.assign(mesh, { geometry: undefined })),
    new THREE.Group(),
    new THREE.Points(new THREE.BoxGeometry()),
    new THREE.LineSegments(new THREE.BoxGeometry()),
    new THREE.SkinnedMesh(new THREE.BoxGeometry()),
    new THREE.BoxGeometry(),
    { scene: good },
  ];
}

/** Each is a copy of the creature, with one bone or the skin spoilt. */
function brokenCreatures() {
  const spoilt = (edit) => edited(creature(), (model) => edit(skeletonOf(model), model));
  return [
    ...misplacings.flatMap((misplace) => [0, 1, 2].map((i) => spoilt(({ bones }) => misplace(bones[i])))),
    spoilt(({ bones }) => bones[1].removeFromParent()),
    spoilt(({ bones }) => bones.push(undefined)),
    spoilt(({ boneInverses }) => boneInverses.pop()),
    spoilt(({ boneInverses }) => boneInverses[1].elements.fill(NaN)),
    spoilt(({ boneInverses }) => boneInverses[1].elements.fill(0)),
  ];
}

function brokenGLTFs(good) {
  const { scene, parser } = good;
  const scenes = [undefined, null, 'scene', {}, new THREE.Group(), scene.clone()];
  const parts = [...scenes.map((other) => ({ scene: other })), { scenes: null }, { parser: { json: parser.json } }];
  return [scene, parser.json, ...parts.map((part) => ({ ...good, ...part }))];
}

/** Those that are near enough to `good` to get past the first check. */
function nearMisses(s, good) {
  if (typeof good === 'number') return extremes;
  if (good?.isBufferGeometry) return brokenGeometries();
  if (good?.isObject3D) return [...brokenObjects(good), ...(skeletonOf(good) ? brokenCreatures() : [])];
  if (good instanceof THREE.Skeleton) return [new THREE.Skeleton(), ...brokenCreatures().map(skeletonOf)];
  if (good?.parser) return brokenGLTFs(good);
  if (good instanceof URL) return s.files.strays;
  if (ArrayBuffer.isView(good)) {
    const filled = [NaN, 0, 1e38, 255].map((value) => good.slice().fill(value));
    return [...filled, good.slice(1), good.slice(0, 0), good.buffer, new DataView(good.buffer), [...good]];
  }
  if (Array.isArray(good)) return [good.slice(1), [...good, ...good], new Array(good.length), good.map(() => 0)];
  if (good?.isVector3)
    return [new THREE.Vector2(), new THREE.Euler(), new THREE.Vector3(0, NaN, 0), new THREE.Matrix4()];
  if (good?.isQuaternion) return [new THREE.Euler(), new THREE.Vector3(), new THREE.Quaternion(0, 0, 0, 0)];
  if (isPlain(good)) return [{ ...good, misspelt: 1 }];
  if (typeof good !== 'object') return [];
  const flat = heightfield({ heights: [0, 0, 0, 0], columns: 2, rows: 2, width: 1, depth: 1 });
  return 'kind' in good ? [plane(), flat, sphere(1e-12), box(1e12, 1, 1), box(1, 1e-12, 1), box] : s.strangers;
}

/** All that may stand for `good`. Some are valid, so a call need not refuse them. */
export const mistakesFor = (s, good) => [...nonsense, ...strays(), ...nearMisses(s, good)];

/** The way to each argument and to each part of one. Of a list, only the last item counts. */
export function pathsIn(args) {
  const below = (value) => {
    const keys = Array.isArray(value) ? [value.length - 1] : isPlain(value) ? Object.keys(value) : [];
    return [[], ...keys.flatMap((key) => below(value[key]).map((path) => [key, ...path]))];
  };
  return args.flatMap((value, key) => below(value).map((path) => [key, ...path]));
}

export const valueAt = (args, path) => path.reduce((value, key) => value[key], args);

/** A copy that has `value` at `path`. An option on the way may be missing, since some are given only at random. */
export function withValue(whole, [key, ...rest], value) {
  if (key === undefined) return value;
  return Object.assign(Array.isArray(whole) ? [...whole] : { ...whole }, {
    [key]: withValue(whole?.[key], rest, value),
  });
}
