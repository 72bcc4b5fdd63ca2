// Reading a ZIP from a stranger. Nothing is unpacked beyond the size that is expected of it.

const END_OF_DIRECTORY = 0x06054b50;
const DIRECTORY_ENTRY = 0x02014b50;
const MEMBER_HEADER = 0x04034b50;
const [STORED, DEFLATED] = [0, 8];
const MAX_DIRECTORY_BYTES = 4 << 20;

// Each fault is a sentence.
class Unsound extends Error {
  constructor(faults) {
    super();
    this.faults = [faults].flat();
  }
}

// This browser cannot tell, which says nothing against the bundle.
class CannotCheck extends Error {}

const textOf = (bytes) => new TextDecoder().decode(bytes);

async function viewOf(file, start, length) {
  return new DataView(await file.slice(start, start + length).arrayBuffer());
}

async function directoryOf(file) {
  const tail = await viewOf(file, Math.max(0, file.size - 0xffff - 22), 0xffff + 22);
  let end = tail.byteLength - 22;
  while (end >= 0 && tail.getUint32(end, true) !== END_OF_DIRECTORY) end--;
  if (end < 0) throw new Unsound("It cannot be read as a ZIP file.");
  const [size, start] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
  if (start === 0xffffffff) throw new CannotCheck("It was packed again as ZIP64.");
  if (size > MAX_DIRECTORY_BYTES) throw new Unsound("It lists far too many members.");
  // Other tools would take a gap to hold another directory, and so unpack other files.
  if (start + size !== file.size - tail.byteLength + end) throw new Unsound("Its list of members is damaged.");
  return viewOf(file, start, size);
}

function* entriesIn(directory) {
  for (let at = 0; at < directory.byteLength; ) {
    const short = (offset) => directory.getUint16(at + offset, true);
    const long = (offset) => directory.getUint32(at + offset, true);
    if (at + 46 > directory.byteLength || long(0) !== DIRECTORY_ENTRY) {
      throw new Unsound("Its list of members is damaged.");
    }
    const written = textOf(directory.buffer.slice(at + 46, at + 46 + short(28)));
    const path = written.replaceAll("\\", "/");
    yield { written, path, method: short(10), packedSize: long(20), size: long(24), start: long(42) };
    at += 46 + short(28) + short(30) + short(32);
  }
}

// By name. Other tools list folders too, and may put everything inside one.
async function membersOf(file) {
  const entries = [...entriesIn(await directoryOf(file))].filter(({ path, size }) => size || !path.endsWith("/"));
  const manifests = entries.map(({ path }) => path).filter((path) => /(^|\/)manifest\.json$/.test(path));
  const top = (manifests.sort((a, b) => a.length - b.length)[0] ?? "").replace(/manifest\.json$/, "");
  const members = new Map();
  for (const entry of entries) {
    const name = entry.path.startsWith(top) ? entry.path.slice(top.length) : `../${entry.path}`;
    if (members.has(name)) throw new Unsound(`${name} is in the bundle more than once.`);
    members.set(name, { file, ...entry });
  }
  return members;
}

// A Blob, or null if the member is damaged or too large.
async function unpacked({ file, written, method, packedSize, size, start }, atMost) {
  const header = await viewOf(file, start, 30);
  if (size > atMost || header.byteLength < 30 || header.getUint32(0, true) !== MEMBER_HEADER) return null;
  const nameEnds = start + 30 + header.getUint16(26, true);
  if ((await file.slice(start + 30, nameEnds).text()) !== written) return null;
  const begins = nameEnds + header.getUint16(28, true);
  const packed = file.slice(begins, begins + packedSize);
  if (method === STORED) return packed.size === size ? packed : null;
  if (method !== DEFLATED) throw new CannotCheck("It was packed again in a way that browsers cannot unpack.");

  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const pieces = [];
  for (let length = 0; length <= size; length += pieces.at(-1).length) {
    const piece = await reader.read().catch(() => null);
    if (!piece) return null;
    if (piece.done) return length === size ? new Blob(pieces) : null;
    pieces.push(piece.value);
  }
  return null;
}
