import { addScenery, type Scenery, type SceneryOptions } from '@engine/bvh';
import type { Body } from '@engine/three';
import type { BufferAttribute, InstancedMesh, Mesh } from 'three';
import { Choices } from '../props/choices.ts';
import { isSame, type Options, pick } from '../props/compare.ts';
import { isPlacementKey, place, worldMatrixOf } from '../props/placement.ts';
import { involves } from '../stage/binding.ts';
import { Survey } from '../stage/survey.ts';
import { GroupBinding } from './group-binding.ts';

/** The meshes that arrived together. A level that streams in is not built again for each chunk. */
interface Chunk {
  readonly scenery: Scenery;
  /** For each mesh, all that its bodies were made from. */
  readonly recipes: Map<Mesh, unknown>;
}

export class SceneryBinding extends GroupBinding<Scenery> {
  readonly #descendants = new Survey(this.stage);
  readonly #ancestors = new Survey(this.stage);
  #chunks: Chunk[] = [];
  #bodies = new Set<Body>();
  readonly #choices = new Choices();

  protected override isOwn(event: object): boolean {
    return involves(event, (value) => this.#bodies.has(value as Body));
  }

  protected reconcile(props: Options, changed: readonly string[]): boolean {
    const hasNewMeshes = this.#descendants.readDescendants(this.group);
    const hasMoved = this.#ancestors.readAncestors(this.group) || changed.some(isPlacementKey);
    if (this.value && !hasNewMeshes && !hasMoved && changed.length === 0) return false;
    place(this.call, props, this.group, this.value && changed);

    const options: SceneryOptions = pick(props, (key) => !isPlacementKey(key));
    const { filter, perMesh, ...common } = options;
    const chosen = new Map<Mesh, SceneryOptions>();
    const choose = (mesh: Mesh) => {
      if (filter?.(mesh) ?? true) chosen.set(mesh, { ...common, ...perMesh?.(mesh) });
      return chosen.get(mesh);
    };
    const hasNewChoices = this.#choices.read(choose, () => this.#descendants.meshes);
    if (this.value && !hasNewMeshes && !hasMoved && !hasNewChoices) return false;

    const recipes = new Map(Array.from(chosen, ([mesh, own]) => [mesh, recipeOf(mesh, own)]));
    const isCurrent = (chunk: Chunk) => [...chunk.recipes].every(([mesh, recipe]) => isSame(recipe, recipes.get(mesh)));
    const kept = this.#chunks.filter(isCurrent);
    for (const chunk of this.#chunks) if (!kept.includes(chunk)) chunk.scenery.remove();
    for (const chunk of kept) for (const mesh of chunk.recipes.keys()) recipes.delete(mesh);
    if (this.value && recipes.size === 0 && kept.length === this.#chunks.length) return false;

    this.#chunks = kept;
    const scenery = addScenery(this.stage.world, this.group, { ...options, filter: (mesh) => recipes.has(mesh) });
    if (recipes.size > 0) kept.push({ scenery, recipes });
    this.#bodies = new Set(kept.flatMap((chunk) => chunk.scenery.bodies));
    this.value ??= this.#createWhole();
    return true;
  }

  protected remove(whole: Scenery): void {
    whole.remove();
    this.#chunks = [];
    this.#bodies.clear();
  }

  /** Returns a Scenery that stands for all the chunks that there are at any time. */
  #createWhole(): Scenery {
    const parts = () => this.#chunks.map(({ scenery }) => scenery);
    return {
      get bodies() {
        return parts().flatMap(({ bodies }) => bodies);
      },
      get triangleCount() {
        return parts().reduce((sum, { triangleCount }) => sum + triangleCount, 0);
      },
      remove() {
        for (const part of parts()) part.remove();
      },
    };
  }
}

function recipeOf(mesh: Mesh, options: SceneryOptions): unknown {
  const positions = mesh.geometry?.attributes?.position as BufferAttribute | undefined;
  const index = mesh.geometry?.index;
  // A kinematic body follows its mesh by itself.
  const matrix = options.type === 'kinematic' ? undefined : worldMatrixOf(mesh).clone();
  // Some components upload their instances in every frame, so the version would not tell whether they have moved.
  const { count, instanceMatrix } = mesh as InstancedMesh;
  const instances = options.type === 'kinematic' ? count : instanceMatrix?.array.slice(0, 16 * count);
  return [positions, positions?.version, index, index?.version, instances, matrix, options];
}
