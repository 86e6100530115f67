// Makes the files that a server serves: PNGs, colliders and models.
import { deflateSync } from "node:zlib";
import { GREY_16, type Layout, RGBA_8 } from "../src/content/png.js";

type Bytes = Uint8Array<ArrayBuffer>;

/** Its rows take the five filters in turn, and its pixels are split over two chunks. */
export function png(side: number, layout: Layout, pixels: Uint8Array): Bytes {
  const rowBytes = side * layout.pixelBytes;
  const at = (row: number, byte: number) =>
    row < 0 || byte < 0 ? 0 : pixels[row * rowBytes + byte];
  const rows = Array.from({ length: side }, (_, row) => {
    const filtered = Array.from({ length: rowBytes }, (_, byte) => {
      const before = byte - layout.pixelBytes;
      const [left, above, corner] = [at(row, before), at(row - 1, byte), at(row - 1, before)];
      const miss = (guess: number) => Math.abs(left + above - corner - guess);
      const [paeth] = [left, above, corner].sort((a, b) => miss(a) - miss(b));
      return at(row, byte) - [0, left, above, (left + above) >> 1, paeth][row % 5];
    });
    return Buffer.from([row % 5, ...filtered]);
  });
  const packed = deflateSync(Buffer.concat(rows));
  const header = [...word(side), ...word(side), layout.depth, layout.colourType, 0, 0, 0];
  return Uint8Array.from([
    ...Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", header),
    ...chunk("IDAT", packed.subarray(0, 9)),
    ...chunk("IDAT", packed.subarray(9)),
    ...chunk("IEND", []),
  ]);
}

export function heightPng(side: number, sample: (column: number, row: number) => number): Bytes {
  const samples = Array.from({ length: side * side }, (_, at) =>
    word(sample(at % side, Math.floor(at / side))).slice(2),
  );
  return png(side, GREY_16, Uint8Array.from(samples.flat()));
}

/** Each pixel is red, green, blue and alpha in one number. */
export function rgbaPng(side: number, pixel: (index: number) => number): Bytes {
  const pixels = Array.from({ length: side * side }, (_, index) => word(pixel(index)));
  return png(side, RGBA_8, Uint8Array.from(pixels.flat()));
}

/** The collider of a wall that stands across the x axis. */
export function wallMesh(x: number): Bytes {
  const corners = Float32Array.of(x, 0, -9, x, 0, 9, x, 9, 0);
  const words = [0x4d52_4854, 1, 3, 1, ...new Uint32Array(corners.buffer), 0, 1, 2];
  return new Uint8Array(Uint32Array.from(words).buffer);
}

/** The glTF file of one triangle of some size. */
export function triangleGltf(sizeM: number): string {
  const corners = Buffer.from(Float32Array.of(0, 0, 0, sizeM, 0, 0, 0, sizeM, 0).buffer);
  const extent = { min: [0, 0, 0], max: [sizeM, sizeM, 0] };
  const uri = `data:application/octet-stream;base64,${corners.toString("base64")}`;
  return JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", ...extent }],
    bufferViews: [{ buffer: 0, byteLength: corners.length }],
    buffers: [{ uri, byteLength: corners.length }],
  });
}

function chunk(type: string, data: Iterable<number>): number[] {
  const body = [...Buffer.from(type), ...data];
  let crc = -1;
  for (const byte of body) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb8_8320 : 0);
  }
  return [...word(body.length - 4), ...body, ...word(~crc)];
}

function word(value: number): number[] {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
}
