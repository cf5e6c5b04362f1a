// Runs a decomposition in its wasm module, in time slices between which the page goes on.
import { type MeshSource, outOfMemory, type Part } from '@engine/core/internal';
import { type DecompositionExports, Status, withModule } from './module.ts';

/** How long the work may keep the page from its frames and its input, in milliseconds. */
const timeSlice = 25;

/** Waits for a message, since timers are throttled in a hidden tab and stand still in a test that fakes them. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof MessageChannel === 'undefined') return resolve();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Each slice is a task of its own, even the first, or calls that begin together would block the page together. */
async function runInSlices(wasm: DecompositionExports, decomposition: number): Promise<number> {
  let status: number = Status.working;
  while (status === Status.working) {
    await nextTask();
    const end = Date.now() + timeSlice;
    do status = wasm.decompositionStep(decomposition);
    while (status === Status.working && Date.now() < end);
  }
  return status;
}

function readParts(wasm: DecompositionExports, decomposition: number): Part[] {
  return Array.from({ length: wasm.decompositionPartCount(decomposition) }, (_, part) => {
    const length = 3 * wasm.partVertexCount(decomposition, part);
    return {
      points: new Float32Array(wasm.memory.buffer, wasm.partVertices(decomposition, part), length).slice(),
      relativeDensity: wasm.partDensity(decomposition, part),
    };
  });
}

/** Takes checked triangles, of which at least one has an area. */
export function decompose(call: string, { positions, indices }: MeshSource, maxParts: number): Promise<Part[]> {
  return withModule(call, async (wasm) => {
    const decomposition = wasm.decompositionCreate(positions.length / 3, indices.length, maxParts);
    if (decomposition === 0) throw outOfMemory(call);
    try {
      new Float32Array(wasm.memory.buffer, wasm.decompositionPositions(decomposition)).set(positions);
      new Uint32Array(wasm.memory.buffer, wasm.decompositionIndices(decomposition)).set(indices);
      if ((await runInSlices(wasm, decomposition)) === Status.outOfMemory) throw outOfMemory(call);
      return readParts(wasm, decomposition);
    } finally {
      wasm.decompositionDestroy(decomposition);
    }
  });
}
