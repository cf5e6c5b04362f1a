// UTF-8. Node's own classes are preferred, because Jest's jsdom environment hides the global ones.
import { nodeModule } from './node.ts';

export const encodeText = (text: string): Uint8Array<ArrayBuffer> =>
  new (nodeModule('node:util') ?? globalThis).TextEncoder().encode(text);

export const decodeText = (bytes: Uint8Array): string =>
  new (nodeModule('node:util') ?? globalThis).TextDecoder().decode(bytes);
