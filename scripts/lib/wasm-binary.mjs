// As much of the binary format of WebAssembly as the build's rewrites need.

export const headerLength = 8;
export const sectionIds = { custom: 0, type: 1, import: 2, memory: 5, export: 7, code: 10 };

/** Reads the unsigned LEB128 number at `cursor.at`, and moves past it. */
export function readNumber(bytes, cursor) {
  let value = 0;
  for (let scale = 1, more = true; more; scale *= 128) {
    const byte = bytes[cursor.at++];
    value += (byte & 127) * scale;
    more = byte > 127;
  }
  return value;
}

export const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >>> 7)]);
export const sized = (bytes) => [...number(bytes.length), ...bytes];
export const name = (text) => sized(Buffer.from(text));

/** A section's `body` and `whole` are views on the module. */
export function sectionsOf(wasm) {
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

export const bodyOf = (wasm, id) => sectionsOf(wasm).find((section) => section.id === id).body;

/** Returns a copy without the custom sections, which hold the functions' names and the compiler's annotations. */
export function stripped(wasm) {
  const kept = sectionsOf(wasm).filter(({ id }) => id !== sectionIds.custom);
  return Buffer.concat([wasm.subarray(0, headerLength), ...kept.map(({ whole }) => whole)]);
}

/** The index of each export, by its name. */
export function exportsOf(wasm) {
  const body = bodyOf(wasm, sectionIds.export);
  const cursor = { at: 0 };
  const readExport = () => {
    const length = readNumber(body, cursor);
    const text = body.toString('utf8', cursor.at, cursor.at + length);
    // Its kind is passed over.
    cursor.at += length + 1;
    return [text, readNumber(body, cursor)];
  };
  return new Map(Array.from({ length: readNumber(body, cursor) }, readExport));
}
