// The code of cloth and fluid is a secondary wasm module, which this package embeds.
import { type Core, fromBase64, link } from '@engine/core/internal';
import base64, { buildId, memoryFlagsAt } from './generated/secondary.ts';
import { gunzip } from './gunzip.ts';

const secondary = { default: base64, buildId, memoryFlagsAt };

/** Gives a world the code of cloth and fluid, unless it has it. No export of theirs may be called before this. */
export function linkParticles(core: Core, call: string): void {
  link(core, call, 'cloth and fluid', secondary, () => gunzip(fromBase64(base64)));
}
