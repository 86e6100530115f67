// A model's triangles, and a grid that finds them. It is plain data, so that a worker can make it.
import { type Bounds, boundsAround, joined } from "./bounds.js";
import type { Vec3 } from "./vector.js";

/** "THRM", read as a little-endian number. */
const MAGIC = 0x4d52_4854;
const FORMAT_VERSION = 1;
const HEADER_WORDS = 4;
const MAX_SIDE = 128;
const MAX_SQUARES_PER_FACE = 16;

export type Triangle = readonly [Vec3, Vec3, Vec3];

interface Shape {
  readonly vertices: Float32Array;
  readonly faces: Uint32Array;
  readonly low: Vec3;
  readonly high: Vec3;
  /** Squares along each side of its bounds. */
  readonly side: number;
}

export interface Mesh extends Shape {
  /** The faces that reach into each square, one square after another. */
  readonly listed: Uint32Array;
  /** Where each square's faces start, and then where the last one's end. */
  readonly starts: Uint32Array;
}

export function readMesh(bytes: Uint8Array): Mesh {
  const words = new Uint32Array(Uint8Array.from(bytes).buffer, 0, bytes.length >> 2);
  const [magic, version, vertexCount, faceCount] = words;
  const facesAt = HEADER_WORDS + 3 * vertexCount;
  const isWhole = words.length === facesAt + 3 * faceCount;
  if (magic !== MAGIC || version !== FORMAT_VERSION || !isWhole) refuse();
  const vertices = new Float32Array(words.slice(HEADER_WORDS, facesAt).buffer);
  const faces = words.slice(facesAt);
  if (!vertices.every(Number.isFinite) || faces.some((index) => index >= vertexCount)) refuse();
  const [low, high] = [Math.min, Math.max].map((pick) => extreme(vertices, pick));
  const side = Math.min(Math.max(Math.floor(Math.sqrt(faceCount)), 1), MAX_SIDE);
  return withGrid({ vertices, faces, low, high, side });
}

export function triangleOf({ vertices, faces }: Shape, face: number, scale: number): Triangle {
  const corner = (index: number) => {
    const at = 3 * faces[3 * face + index];
    return { x: vertices[at] * scale, y: vertices[at + 1] * scale, z: vertices[at + 2] * scale };
  };
  return [corner(0), corner(1), corner(2)];
}

/** Some come more than once. */
export function visitFaces(mesh: Mesh, bounds: Bounds, visit: (face: number) => void): void {
  visitBlock(mesh, blockOf(mesh, bounds), (square) => {
    for (let at = mesh.starts[square]; at < mesh.starts[square + 1]; at++) visit(mesh.listed[at]);
  });
}

function withGrid(shape: Shape): Mesh {
  const blocks = Array.from({ length: shape.faces.length / 3 }, (_, face) => {
    const [a, b, c] = triangleOf(shape, face, 1).map(({ x, z }) => boundsAround(x, z, 0));
    return blockOf(shape, joined(joined(a, b), c));
  });
  let count = 0;
  for (const [left, top, right, bottom] of blocks) count += (right - left + 1) * (bottom - top + 1);
  // Long triangles would be in very many small squares.
  if (count > MAX_SQUARES_PER_FACE * blocks.length) {
    return withGrid({ ...shape, side: shape.side >> 1 });
  }
  const starts = new Uint32Array(shape.side * shape.side + 1);
  for (const block of blocks) visitBlock(shape, block, (square) => starts[square]++);
  for (let square = 1; square < starts.length; square++) starts[square] += starts[square - 1];
  const listed = new Uint32Array(count);
  blocks.forEach((block, face) => visitBlock(shape, block, (at) => (listed[--starts[at]] = face)));
  return { ...shape, listed, starts };
}

function blockOf({ low, high, side }: Shape, bounds: Bounds): Bounds {
  // A mesh with no width gives a fraction that is not a number, which counts as zero.
  const index = (at: number, from: number, to: number) =>
    Math.min(Math.max(((at - from) / (to - from)) * side, 0), side - 1) | 0;
  return [
    index(bounds[0], low.x, high.x),
    index(bounds[1], low.z, high.z),
    index(bounds[2], low.x, high.x),
    index(bounds[3], low.z, high.z),
  ];
}

function visitBlock({ side }: Shape, block: Bounds, visit: (square: number) => void): void {
  for (let row = block[1]; row <= block[3]; row++) {
    for (let column = block[0]; column <= block[2]; column++) visit(row * side + column);
  }
}

function extreme(vertices: Float32Array, pick: (a: number, b: number) => number): Vec3 {
  const most = [0, 1, 2].map((axis) => vertices.at(axis) ?? 0);
  vertices.forEach((value, at) => (most[at % 3] = pick(most[at % 3], value)));
  return { x: most[0], y: most[1], z: most[2] };
}

function refuse(): never {
  throw new Error("the collider is not in Throng's format");
}
