// Splits a .glb or .gltf file into its JSON and its binary chunk. The format is told from the content, not from the
// file's name.
import type { Document } from './structure.ts';

const glbMagic = 0x46546c67;
const jsonChunk = 0x4e4f534a;
const binaryChunk = 0x004e4942;
const headerBytes = 12;
const chunkHeaderBytes = 8;
/** Some tools pad a whole file to a multiple of eight bytes. */
const mostPadding = 7;
/** The number of leading characters that an error quotes, which is enough to recognise a comment or another format. */
const shownStart = 16;

export function unpack(bytes: Uint8Array): { json: Document; binary?: Uint8Array } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 4 || view.getUint32(0, true) !== glbMagic) return { json: parseJSON(bytes) };

  if (bytes.length < headerBytes) throw new Error('the file is cut off within its header');
  const [version, length] = [view.getUint32(4, true), view.getUint32(8, true)];
  if (version !== 2) throw new Error(`it is glTF ${version}, and only glTF 2 is supported`);
  if (bytes.length < length) throw new Error(`the file is cut off: it has ${bytes.length} of its ${length} bytes`);
  if (bytes.length > length + mostPadding || bytes.subarray(length).some((byte) => byte > 0x20)) {
    throw new Error(`the file has ${bytes.length} bytes where its header says ${length}; was it converted as text?`);
  }

  const chunks = new Map<number, Uint8Array>();
  for (let start = headerBytes + chunkHeaderBytes; start <= length; ) {
    const end = start + view.getUint32(start - chunkHeaderBytes, true);
    if (end > length) throw new Error(`the file is damaged: a chunk ends at byte ${end} of ${length}`);
    const type = view.getUint32(start - 4, true);
    if ((type === jsonChunk || type === binaryChunk) && !chunks.has(type)) chunks.set(type, bytes.subarray(start, end));
    start = end + chunkHeaderBytes;
  }
  const text = chunks.get(jsonChunk);
  if (!text) throw new Error('the file is damaged: it has no JSON chunk');
  return { json: parseJSON(text), binary: chunks.get(binaryChunk) };
}

/** glTF is UTF-8, but Windows' editors and shells also save UTF-16, with a byte-order mark. */
function decode(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}

function parseJSON(bytes: Uint8Array): Document {
  let end = bytes.length;
  // Some exporters pad the JSON chunk with zeros in place of spaces.
  if (bytes[0] !== 0xff) while (bytes[end - 1] === 0) end--;
  const text = decode(bytes.subarray(0, end)).trim();
  if (text === '') throw new Error('the file is empty');
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) throw new Error('it is compressed with gzip; decompress it first');
  if (text.startsWith('<')) throw new Error('it is HTML or XML, not glTF; was a web page saved in its place?');
  if (text.startsWith('glTF')) throw new Error('the file is damaged: it has been converted as text');
  if (!text.startsWith('{')) {
    throw new Error(`it is not a glTF file, since it begins with ${JSON.stringify(text.slice(0, shownStart))}`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(message.match(/position (\d+)/)?.[1] ?? text.length);
    const isCutOff = !text.endsWith('}') || message.includes('end of JSON') || position >= text.length;
    throw new Error(
      `${isCutOff ? 'the file is cut off, or ' : ''}its JSON is malformed (${message.replace(/\s+/g, ' ')})`,
    );
  }
}
