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
    const text = String(readSized(body, cursor));
    // Its kind is passed over.
    cursor.at++;
    return [text, readNumber(body, cursor)];
  };
  return new Map(Array.from({ length: readNumber(body, cursor) }, readExport));
}

/** Returns a copy in which one section has the body that `rewrite` makes of its present one. */
function withSection(wasm, sectionId, rewrite) {
  const sections = sectionsOf(wasm).map(({ id, body, whole }) =>
    id === sectionId ? Buffer.from([id, ...sized(rewrite(body))]) : whole,
  );
  return Buffer.concat([wasm.subarray(0, headerLength), ...sections]);
}

/** Returns a copy that exports a function under a second name as well. */
export function withExportAlias(wasm, original, alias) {
  const functionKind = 0;
  const entry = [...name(alias), functionKind, ...number(exportsOf(wasm).get(original))];
  return withSection(wasm, sectionIds.export, (body) => {
    const cursor = { at: 0 };
    return [...number(readNumber(body, cursor) + 1), ...body.subarray(cursor.at), ...entry];
  });
}

/** Returns a copy whose import of a table sets no maximum on its size. */
export function withAnyTableSize(wasm) {
  const [tableKind, functionReference, withMaximum] = [1, 0x70, 1];
  return withSection(wasm, sectionIds.import, (body) => {
    // No name has these bytes, since they include control characters.
    const at = body.indexOf(Buffer.from([tableKind, functionReference, withMaximum]));
    if (at < 0) return body;
    const cursor = { at: at + 3 };
    const minimum = readNumber(body, cursor);
    readNumber(body, cursor);
    return [...body.subarray(0, at + 2), 0, ...number(minimum), ...body.subarray(cursor.at)];
  });
}

/** Returns a view on the bytes whose length is at `cursor.at`, and moves past them. */
function readSized(bytes, cursor) {
  const length = readNumber(bytes, cursor);
  cursor.at += length;
  return bytes.subarray(cursor.at - length, cursor.at);
}

export function functionBodiesOf(wasm) {
  const [code, cursor] = [bodyOf(wasm, sectionIds.code), { at: 0 }];
  return Array.from({ length: readNumber(code, cursor) }, () => readSized(code, cursor));
}

/** The part of the custom section "name" that names functions. */
const functionNamesId = 1;

/** The name of each function, by its index. A stripped module has none. */
export function functionNamesOf(wasm) {
  const names = [];
  for (const { id, body } of sectionsOf(wasm)) {
    const cursor = { at: 0 };
    if (id !== sectionIds.custom || String(readSized(body, cursor)) !== 'name') continue;
    while (cursor.at < body.length) {
      const [partId, part, inPart] = [body[cursor.at++], readSized(body, cursor), { at: 0 }];
      for (let left = partId === functionNamesId ? readNumber(part, inPart) : 0; left > 0; left--) {
        names[readNumber(part, inPart)] = String(readSized(part, inPart));
      }
    }
  }
  return names;
}

/** Returns a copy whose only custom section gives each function the name at its index. */
export function withFunctionNames(wasm, names) {
  const entries = [...number(names.length), ...names.flatMap((text, index) => [...number(index), ...name(text)])];
  const body = [...name('name'), functionNamesId, ...sized(entries)];
  return Buffer.concat([stripped(wasm), Buffer.from([sectionIds.custom, ...sized(body)])]);
}
