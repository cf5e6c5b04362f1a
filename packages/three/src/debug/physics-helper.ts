import type { WorldCommands } from '@engine/core';
import { ArgumentRecord, type Core, coreOf, DebugColor, DebugLayer, invalid } from '@engine/core/internal';
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Object3D,
  Vector3,
} from 'three';
import { worldMatrixOf } from '../scene/transform.ts';

const lineColors: Record<keyof typeof DebugColor, number> = {
  awake: 0xff7a1a,
  asleep: 0x3d7bff,
  kinematic: 0xb455ff,
  staticBody: 0x2fae66,
  sensor: 0xffd400,
  bounds: 0x8a8f99,
  contact: 0xff1744,
  joint: 0x00b8c4,
};

/** The lines of these layers lie inside bodies, so they are drawn without a depth test. */
const overlayLayers: number[] = [DebugLayer.contacts, DebugLayer.joints];

const matrix = new Matrix4();

/** One of the engine's layers of debug lines, rendered in one draw call. */
class Layer extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** The RGB values for both ends of a line, indexed by `DebugColor`. */
  readonly #colors: number[][] = [];

  constructor(depthTest: boolean) {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, toneMapped: false, depthTest }));
    this.frustumCulled = this.matrixAutoUpdate = this.matrixWorldAutoUpdate = false;
    this.renderOrder = depthTest ? 0 : 1;
    for (const [name, debugColor] of Object.entries(DebugColor)) {
      const color = new Color(lineColors[name as keyof typeof DebugColor]).toArray();
      this.#colors[debugColor] = [...color, ...color];
    }
    this.#makeRoom(1);
    this.geometry.setDrawRange(0, 0);
  }

  /** Debug lines are never hit by a Raycaster, since they would get in the way of picking. */
  override raycast(): void {}

  /**
   * Does nothing, since `updateLines()` sets the world matrix. Older three.js would overwrite it, whatever
   * `matrixWorldAutoUpdate` says.
   */
  override updateMatrixWorld(): void {}

  updateLines(core: Core, layer: number, origin: Vector3): void {
    const { wasm, memory, unitsPerMetre } = core;
    origin.toArray(memory.argumentBuffer, ArgumentRecord.point);
    const count = wasm.debugDrawLayer(layer);
    if (2 * count > this.geometry.getAttribute('position').count) this.#makeRoom(2 * count);

    const { position, color } = this.geometry.attributes as Record<string, BufferAttribute>;
    const first = wasm.debugLinesAddress() / 4;
    position.array.set(memory.f32.subarray(first, first + 6 * count));
    const debugColors = new Uint8Array(memory.f32.buffer, wasm.debugColorsAddress(), count);
    for (let i = 0; i < 6 * count; i++) color.array[i] = this.#colors[debugColors[(i / 6) | 0]][i % 6];
    position.needsUpdate = color.needsUpdate = true;
    this.geometry.setDrawRange(0, 2 * count);
    this.matrixWorld.makeScale(unitsPerMetre, unitsPerMetre, unitsPerMetre).setPosition(origin);
  }

  #makeRoom(lines: number): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry();
    for (const name of ['position', 'color']) {
      this.geometry.setAttribute(name, new BufferAttribute(new Float32Array(6 * lines), 3));
    }
  }
}

/**
 * Draws a world's colliders, contacts and joints as of its last step, in at most five draw calls. Colliders are orange
 * when awake, blue when asleep, violet if kinematic, green if static and yellow if sensors. The helper updates itself
 * when it is rendered, at a cost that grows with the number of bodies, awake or not. Its lines are in world space,
 * wherever the helper is placed.
 */
export class PhysicsHelper extends Object3D {
  /** The name of the class, as three.js's objects give it. */
  override readonly type = 'PhysicsHelper';
  /** Whether to draw the outline of each collider, and of each wheel of a vehicle. True by default. */
  showColliders = true;
  /** Whether to draw a red line along the normal at each contact point of an awake body. True by default. */
  showContacts = true;
  /** Whether to draw cyan boxes at each joint's anchors, with lines to its bodies. True by default. */
  showJoints = true;
  /** Whether to draw the AABB of each body that is not static, in grey. False by default. */
  showBounds = false;

  readonly #world: WorldCommands;
  readonly #core: Core;
  /** The layers of lines, indexed by `DebugLayer`. */
  readonly #layers = Object.values(DebugLayer).map((layer) => new Layer(!overlayLayers.includes(layer)));
  /**
   * The helper's world position. Lines are stored relative to it, so placing it near a far-off scene keeps them
   * precise.
   */
  readonly #origin = new Vector3();
  #staticState = '';

  /** Creates a helper that draws `world`. Add it to a scene to see it. */
  constructor(world: WorldCommands) {
    super();
    const core = coreOf(world);
    if (!core) throw invalid('PhysicsHelper', 'world', 'a world', world);
    this.#world = world;
    this.#core = core;
    this.add(...this.#layers);
    this.update();
  }

  /**
   * Rebuilds the lines from the world's present state. The helper draws nothing once the world has been disposed of.
   */
  update(): void {
    const core = this.#core;
    const shown = {
      staticColliders: this.showColliders,
      movingColliders: this.showColliders,
      bounds: this.showBounds,
      contacts: this.showContacts,
      joints: this.showJoints,
    };
    this.#origin.setFromMatrixPosition(worldMatrixOf(this, matrix));
    for (const [name, layerIndex] of Object.entries(DebugLayer)) {
      const layer = this.#layers[layerIndex];
      layer.visible = shown[name as keyof typeof shown] && !core.isDisposed;
      if (!layer.visible || (layerIndex === DebugLayer.staticColliders && !this.#staticsHaveChanged())) continue;
      layer.updateLines(core, layerIndex, this.#origin);
    }
  }

  /** Calls `update()` if the helper is visible. A renderer calls this method before each render. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.visible) this.update();
    super.updateMatrixWorld(force);
  }

  /** Returns a new helper for the same world, with the same settings. */
  override clone(): this {
    const { showColliders, showContacts, showJoints, showBounds } = this;
    return Object.assign(new PhysicsHelper(this.#world).copy(this, false), {
      showColliders,
      showContacts,
      showJoints,
      showBounds,
    }) as this;
  }

  /** Frees the helper's geometries and materials on the GPU. */
  override dispose(): void {
    for (const { geometry, material } of this.#layers) {
      geometry.dispose();
      material.dispose();
    }
  }

  #staticsHaveChanged(): boolean {
    const before = this.#staticState;
    this.#staticState = `${this.#core.wasm.debugStaticFingerprint()} ${this.#origin.toArray()}`;
    return this.#staticState !== before;
  }
}
