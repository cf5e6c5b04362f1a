// What several adapters need.

export const noRotation = [0, 0, 0, 1];

/** The bytes at a URL from `import.meta.resolve`, in Node or in a page. */
export async function bytesAt(url) {
  const files = globalThis.process?.getBuiltinModule('node:fs');
  return files ? files.readFileSync(new URL(url)) : new Uint8Array(await (await fetch(url)).arrayBuffer());
}

/** Wraps `compile` so that it runs once for each shape. */
export function oncePerShape(compile) {
  const compiled = new Map();
  return (shape) => {
    if (!compiled.has(shape)) compiled.set(shape, compile(shape));
    return compiled.get(shape);
  };
}

/** Calls `visit(x, y, z, instanceId)` with the position of each instance of `mesh`. */
export function forEachInstance(mesh, visit) {
  const matrices = mesh.instanceMatrix.array;
  for (let i = 0; i < mesh.count; i++) visit(matrices[16 * i + 12], matrices[16 * i + 13], matrices[16 * i + 14], i);
}

/** Copies the top three rows of a column-major 4 x 4 matrix. Havok keeps data of its own in the fourth. */
export function copyTransform(source, from, target, to) {
  for (let column = 0; column < 16; column += 4) {
    target[to + column] = source[from + column];
    target[to + column + 1] = source[from + column + 1];
    target[to + column + 2] = source[from + column + 2];
  }
}

/** A heightfield's heights, running along z first. */
export function heightsAlongZ({ heights, samples }) {
  return heights.map((_, i) => heights[(i % samples) * samples + Math.floor(i / samples)]);
}

export function markForUpload(meshes) {
  for (const mesh of meshes) mesh.instanceMatrix.needsUpdate = true;
}

/**
 * Runs `load`, and gives its result with the wasm bytes it compiled and the exports it instantiated. An engine that
 * embeds its module shows them in no other way.
 */
export async function watchWasm(load) {
  const originals = { compile: WebAssembly.compile, instantiate: WebAssembly.instantiate };
  const seen = {};
  for (const [name, original] of Object.entries(originals)) {
    WebAssembly[name] = async (source, ...rest) => {
      if (!(source instanceof WebAssembly.Module)) seen.bytes = source;
      const result = await original(source, ...rest);
      seen.exports = (result.instance ?? result).exports;
      return result;
    };
  }
  try {
    const result = await load();
    return { result, ...seen };
  } finally {
    Object.assign(WebAssembly, originals);
  }
}
