// The engine's code is the same with threads and without: atomic instructions are valid on any memory. The two builds
// differ only in how they declare it, so the second is made from the first, and costs no compiling or linking.
import { bodyOf, headerLength, name, number, readNumber, sectionIds, sectionsOf, sized } from './wasm-binary.mjs';

const memoryKind = 2;
const withMaximum = 1;
const sharedWithMaximum = 3;

/** Turns a module with a memory of its own into one that imports `env.memory`, shared and with the same `pages`. */
export function shareMemory(wasm) {
  const sections = sectionsOf(wasm);
  if (sections.some(({ id }) => id === sectionIds.import)) throw new Error('The wasm must have no imports.');
  const body = bodyOf(wasm, sectionIds.memory);
  // The count of memories and the flags come first.
  const cursor = { at: 2 };
  const pages = { initial: readNumber(body, cursor), maximum: readNumber(body, cursor) };

  const limits = [sharedWithMaximum, ...number(pages.initial), ...number(pages.maximum)];
  const imports = [1, ...name('env'), ...name('memory'), memoryKind, ...limits];
  const importSection = Buffer.from([sectionIds.import, ...sized(imports)]);
  const rewritten = sections.flatMap(({ id, whole }) => {
    if (id === sectionIds.type) return [whole, importSection];
    return id === sectionIds.memory ? [] : [whole];
  });
  return { bytes: Buffer.concat([wasm.subarray(0, headerLength), ...rewritten]), pages };
}

/** Returns the offset of the flags with which a secondary module imports its memory. They say whether it is shared. */
export function memoryFlagsOffset(wasm) {
  const entry = Buffer.from([...name(''), ...name('memory'), memoryKind, withMaximum]);
  const at = wasm.indexOf(entry);
  if (at < 0) throw new Error("The secondary wasm must import the primary one's memory.");
  return at + entry.length - 1;
}
