// The engine's code is the same with threads and without: atomic instructions are valid on any memory. The two builds
// differ only in how they declare it, so the second is made from the first, and costs no compiling or linking.

const headerLength = 8;
const sectionIds = { type: 1, import: 2, memory: 5 };
const memoryKind = 2;
const sharedWithMaximum = 3;

/** Reads the unsigned LEB128 number at `cursor.at`, and moves past it. */
function readNumber(bytes, cursor) {
  let value = 0;
  for (let scale = 1, more = true; more; scale *= 128) {
    const byte = bytes[cursor.at++];
    value += (byte & 127) * scale;
    more = byte > 127;
  }
  return value;
}

const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >>> 7)]);
const name = (text) => [text.length, ...Buffer.from(text)];

function sectionsOf(wasm) {
  const sections = [];
  for (const cursor = { at: headerLength }; cursor.at < wasm.length; ) {
    const start = cursor.at++;
    const length = readNumber(wasm, cursor);
    const end = cursor.at + length;
    sections.push({ id: wasm[start], body: wasm.subarray(cursor.at, end), whole: wasm.subarray(start, end) });
    cursor.at = end;
  }
  return sections;
}

/** Turns a module with a memory of its own into one that imports `env.memory`, shared and with the same `pages`. */
export function shareMemory(wasm) {
  const sections = sectionsOf(wasm);
  if (sections.some(({ id }) => id === sectionIds.import)) throw new Error('The wasm must have no imports.');
  const { body } = sections.find(({ id }) => id === sectionIds.memory);
  // The count of memories and the flags come first.
  const cursor = { at: 2 };
  const pages = { initial: readNumber(body, cursor), maximum: readNumber(body, cursor) };

  const limits = [sharedWithMaximum, ...number(pages.initial), ...number(pages.maximum)];
  const imports = [1, ...name('env'), ...name('memory'), memoryKind, ...limits];
  const importSection = Buffer.from([sectionIds.import, ...number(imports.length), ...imports]);
  const rewritten = sections.flatMap(({ id, whole }) => {
    if (id === sectionIds.type) return [whole, importSection];
    return id === sectionIds.memory ? [] : [whole];
  });
  return { bytes: Buffer.concat([wasm.subarray(0, headerLength), ...rewritten]), pages };
}
