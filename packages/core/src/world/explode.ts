import { ArgumentRecord, QueryRecord } from '../generated/abi.ts';
import { checkNumber, checkOptions, readVec3 } from '../validation/checks.ts';
import { outOfMemory } from '../validation/errors.ts';
import type { Vec3 } from '../validation/vectors.ts';
import type { Core } from './core.ts';

/** The options of `World.explode()`. */
export interface ExplosionOptions {
  /** The centre of the explosion, in world space. */
  center: Vec3;
  /** The distance in metres at which the impulse has fallen, linearly, to nothing. */
  radius: number;
  /** The impulse at the centre, in N·s for each m² that faces it. A negative one pulls. */
  impulse: number;
  /** The layers to push. The default is all of them. Scenery shields whatever its layers. */
  collidesWith?: readonly string[];
}

const explosionKeys = new Set<keyof ExplosionOptions>(['center', 'radius', 'impulse', 'collidesWith']);

export function explode(core: Core, options: ExplosionOptions): void {
  const call = 'World.explode';
  const wasm = core.enter(call);
  checkOptions(call, 'options', options, explosionKeys);
  const { center, radius, impulse, collidesWith } = options;
  const { argumentBuffer } = core.memory;
  readVec3(call, 'center', center, core.limits.coordinate, argumentBuffer, ArgumentRecord.point);
  checkNumber(call, 'radius', radius, core.limits.size);
  checkNumber(call, 'impulse', impulse, core.limits.impulsePerArea);
  core.layers.write(call, collidesWith, argumentBuffer, ArgumentRecord.query + QueryRecord.collidesWith);
  if (!wasm.worldExplode(radius, impulse)) throw outOfMemory(call);
}
