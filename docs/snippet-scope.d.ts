// What a snippet in the manual may use without declaring it.
// biome-ignore-all lint/correctness/noUnusedImports: the snippets use them
import { readFile, writeFile } from 'node:fs/promises';
import { addScenery, bake, convexParts, heightfield, loadBaked, setHeights, triangleMesh } from '@engine/bvh';
import {
  type Body,
  box,
  capsule,
  cone,
  convexHull,
  createWorld,
  cylinder,
  EngineError,
  InstancedProp,
  loadWorld,
  PhysicsHelper,
  plane,
  type SceneWorld,
  type Snapshot,
  sphere,
} from '@engine/three';
import * as THREE from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';

export declare const world: SceneWorld;
export declare const ball: Body, body: Body, chassis: Body, gate: Body, player: Body, tyre: Body;

export declare const renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.PerspectiveCamera;
export declare const timer: THREE.Timer, mixer: THREE.AnimationMixer, raycaster: THREE.Raycaster, ray: THREE.Ray;
export declare const barrel: GLTF, gltf: GLTF;
export declare const model: THREE.Object3D, geometry: THREE.BufferGeometry, material: THREE.Material;
export declare const chair: THREE.Mesh, door: THREE.Mesh, floor: THREE.Mesh, mesh: THREE.Mesh;
export declare const flagMesh: THREE.Mesh, lamp: THREE.Mesh, line: THREE.Line;
export declare const crateMesh: THREE.InstancedMesh, rockMesh: THREE.InstancedMesh;
export declare const hoopMesh: THREE.InstancedMesh, woodMesh: THREE.InstancedMesh;

export declare const direction: THREE.Vector3, origin: THREE.Vector3, point: THREE.Vector3, position: THREE.Vector3;
export declare const target: THREE.Vector3, walk: THREE.Vector3;
export declare const delta: number, radius: number, heights: Float32Array, jumpKey: boolean, rocks: object[];
export declare function useGLTF(url: string): GLTF;
export declare function applyInputs(step: number): void;
