// Reads a tile's PNGs to their exact bytes. A canvas would multiply them by their alpha.

/** A PNG's bits for each channel and its colour type, and the bytes that make a pixel. */
export interface Layout {
  readonly depth: number;
  readonly colourType: number;
  readonly pixelBytes: number;
}

export const GREY_16: Layout = { depth: 16, colourType: 0, pixelBytes: 2 };
export const RGBA_8: Layout = { depth: 8, colourType: 6, pixelBytes: 4 };

type Bytes = Uint8Array<ArrayBuffer>;

const SIGNATURE = 0x8950_4e47_0d0a_1a0an;
const IDAT = 0x4944_4154;
const HEADER_BYTES = 33;
/** A chunk's length, type and checksum. */
const FRAMING_BYTES = 12;
const [NONE, SUB, UP, AVERAGE, PAETH] = [0, 1, 2, 3, 4];

/** The pixels of a square, row after row. Checksums are skipped: the file's hash was checked. */
export async function decodePng(file: Bytes, side: number, layout: Layout): Promise<Bytes> {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  if (file.length < HEADER_BYTES || view.getBigUint64(0) !== SIGNATURE) refuse("is not a PNG");
  if (view.getUint32(16) !== side || view.getUint32(20) !== side) {
    refuse(`is not ${side} × ${side}`);
  }
  if (file[24] !== layout.depth || file[25] !== layout.colourType) refuse("has the wrong channels");
  if (file[28] !== 0) refuse("is interlaced");
  const parts: Bytes[] = [];
  for (let at = HEADER_BYTES; at + FRAMING_BYTES <= file.length;) {
    const length = view.getUint32(at);
    if (view.getUint32(at + 4) === IDAT) parts.push(file.subarray(at + 8, at + 8 + length));
    at += FRAMING_BYTES + length;
  }
  const rowBytes = side * layout.pixelBytes;
  return unfilter(await inflate(parts, side * (rowBytes + 1)), side, layout.pixelBytes);
}

async function inflate(parts: Bytes[], length: number): Promise<Bytes> {
  const packed = new ReadableStream<BufferSource>({
    start(stream) {
      for (const part of parts) stream.enqueue(part);
      stream.close();
    },
  });
  const reader = packed.pipeThrough(new DecompressionStream("deflate")).getReader();
  const bytes = new Uint8Array(length);
  let filled = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    if (filled + read.value.length > length) refuse("has too many pixels");
    bytes.set(read.value, filled);
    filled += read.value.length;
  }
  return filled === length ? bytes : refuse("has too few pixels");
}

function unfilter(filtered: Bytes, side: number, pixelBytes: number): Bytes {
  const rowBytes = side * pixelBytes;
  const pixels = new Uint8Array(side * rowBytes);
  for (let row = 0; row < side; row++) {
    const start = row * rowBytes;
    const filter = filtered[start + row];
    if (filter > PAETH) refuse("has an unknown filter");
    if (filter === NONE) {
      pixels.set(filtered.subarray(start + row + 1, start + row + 1 + rowBytes), start);
      continue;
    }
    for (let at = start; at < start + rowBytes; at++) {
      const hasLeft = at - start >= pixelBytes;
      const left = hasLeft ? pixels[at - pixelBytes] : 0;
      const above = row > 0 ? pixels[at - rowBytes] : 0;
      const corner = row > 0 && hasLeft ? pixels[at - rowBytes - pixelBytes] : 0;
      pixels[at] = filtered[at + row + 1] + predict(filter, left, above, corner);
    }
  }
  return pixels;
}

function predict(filter: number, left: number, above: number, corner: number): number {
  if (filter === SUB) return left;
  if (filter === UP) return above;
  if (filter === AVERAGE) return (left + above) >> 1;
  const fromLeft = Math.abs(above - corner);
  const fromAbove = Math.abs(left - corner);
  const fromCorner = Math.abs(left + above - 2 * corner);
  if (fromLeft <= fromAbove && fromLeft <= fromCorner) return left;
  return fromAbove <= fromCorner ? above : corner;
}

function refuse(problem: string): never {
  throw new Error(`the image ${problem}`);
}
