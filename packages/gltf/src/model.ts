// A loaded file's nodes: what its JSON says of each, beside the object that GLTFLoader made for it.

import { invalid, show } from '@engine/core/internal';
import { checkObject3D } from '@engine/three/internal';
import type { Object3D } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';

export const call = 'addGLTF';

interface NodeJSON {
  name?: string;
  children?: number[];
  extensions?: Record<string, unknown>;
}

interface ChannelJSON {
  target?: { node?: number; path?: string; extensions?: { KHR_animation_pointer?: { pointer?: string } } };
}

/** As much of a glTF's JSON as is read without checks, since GLTFLoader has been through it. */
interface FileJSON {
  scene?: number;
  scenes?: { nodes?: number[] }[];
  nodes?: NodeJSON[];
  meshes?: { primitives: unknown[] }[];
  animations?: { channels?: ChannelJSON[] }[];
  extensions?: unknown;
}

export class ModelNode {
  readonly index: number;
  readonly json: NodeJSON;
  /** How its physics differs from what the file describes. */
  readonly approximations = new Set<string>();
  /** Known for the nodes of the scene, and for any other once `Model.load()` has it. */
  object!: Object3D;
  isInScene = false;
  parent: ModelNode | undefined;
  /** Whether a clip changes its own position, rotation or scale. */
  isAnimated = false;

  constructor(index: number, json: NodeJSON) {
    this.index = index;
    this.json = json;
  }

  /** As the file has it, before three.js made it safe and unique. */
  get name(): string {
    return String(this.json.name || `nodes[${this.index}]`);
  }

  /** For errors. Names need not be unique. */
  get label(): string {
    return this.json.name ? `the node ${show(this.name)} (nodes[${this.index}])` : this.name;
  }

  /** The first of itself and its ancestors that passes the test. */
  closest(test: (node: ModelNode) => boolean): ModelNode | undefined {
    let node: ModelNode | undefined = this;
    while (node && !test(node)) node = node.parent;
    return node;
  }
}

export class Model {
  readonly json: FileJSON;
  readonly scene: Object3D | undefined;
  /** All of the file's, by index. */
  readonly nodes: readonly ModelNode[];
  /** Those of the scene, parents first. */
  readonly sceneNodes: ModelNode[] = [];
  /** What clips change through `KHR_animation_pointer`, such as '/nodes/3/translation'. */
  readonly pointers: string[] = [];
  readonly #parser: GLTF['parser'];

  private constructor({ parser, scene }: GLTF) {
    this.#parser = parser;
    this.json = parser.json;
    this.scene = scene;
    this.nodes = (this.json.nodes ?? []).map((json, index) => new ModelNode(index, json));
    for (const node of this.nodes) {
      for (const child of this.childrenOf(node)) child.parent = node;
    }
    for (const { target } of (this.json.animations ?? []).flatMap(({ channels }) => channels ?? [])) {
      const pointer = String(
        target?.extensions?.KHR_animation_pointer?.pointer ?? `/nodes/${target?.node}/${target?.path}`,
      );
      const node = this.nodes[Number(pointer.match(/^\/nodes\/(\d+)\/(translation|rotation|scale)$/)?.[1])];
      if (node) node.isAnimated = true;
      else this.pointers.push(pointer);
    }
  }

  static async of(gltf: GLTF): Promise<Model> {
    if (!gltf?.parser?.json || !gltf.parser.getDependency) {
      throw invalid(call, 'gltf', 'the whole result of GLTFLoader, not its scene', gltf);
    }
    // A file may have no scene.
    if (gltf.scene) checkObject3D(call, 'gltf.scene', gltf.scene);
    const model = new Model(gltf);
    if (gltf.scene) await model.#findScene(gltf.scene, gltf.scenes ?? []);
    return model;
  }

  childrenOf({ json }: ModelNode): ModelNode[] {
    return (json.children ?? []).flatMap((index) => this.nodes[index] ?? []);
  }

  /** Finds the objects of a node and of those below it. */
  async load(root: ModelNode): Promise<ModelNode[]> {
    const nodes = new Set([root]);
    for (const node of nodes) {
      for (const child of this.childrenOf(node)) {
        // GLTFLoader has not been through what lies outside the scenes, and would wait for ever on a loop there.
        if (nodes.has(child)) throw invalid(call, `for ${node.label}, children`, 'a tree', node.json.children);
        nodes.add(child);
        child.parent = node;
      }
    }
    for (const node of nodes) node.object ??= await this.#parser.getDependency('node', node.index);
    return [...nodes];
  }

  /** An object for each of a mesh's primitives. Their placements mean nothing, since a node may be using them. */
  async primitivesOf(index: number): Promise<Object3D[]> {
    const mesh: Object3D = await this.#parser.getDependency('mesh', index);
    const count = this.json.meshes?.[index].primitives.length;
    return count === 1 ? [mesh] : mesh.children.slice(0, count);
  }

  /** The scene may hold clones: the user's, or those that GLTFLoader makes of nodes that two scenes share. */
  async #findScene(scene: Object3D, scenes: Object3D[]): Promise<void> {
    const isOriginal = scenes.includes(scene);
    const index = isOriginal ? scenes.indexOf(scene) : (this.json.scene ?? 0);
    for (const [place, rootIndex] of (this.json.scenes?.[index]?.nodes ?? []).entries()) {
      const root = this.nodes[rootIndex];
      if (root.isInScene) continue;
      root.parent = undefined;
      const nodes = await this.load(root);
      const { object } = root;
      const isElsewhere = object.parent !== scene && (!isOriginal || scenes.includes(object.parent as Object3D));
      const clones = isElsewhere ? pairUp(object, scene.children[place]) : undefined;
      for (const node of nodes) {
        const found = clones ? clones.get(node.object) : node.object;
        if (!found || node.isInScene) continue;
        Object.assign(node, { object: found, isInScene: true });
        this.sceneNodes.push(node);
      }
    }
  }
}

/** Each object's clone, as far as the two trees are alike. */
function pairUp(original: Object3D, clone: Object3D | undefined): Map<Object3D, Object3D | undefined> {
  const clones = new Map([[original, clone]]);
  for (const [object, twin] of clones) {
    for (const [place, child] of object.children.entries()) clones.set(child, twin?.children[place]);
  }
  return clones;
}
