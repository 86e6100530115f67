// Divides a sheet into a tree of chunks, and chooses the ones that look right from a place.
import { MathUtils, type Vector3 } from "three";
import type { Quality } from "../../quality.js";
import { inSquareM, sampleM, type Sheet } from "./sheet.js";

export const CHUNK_SQUARES = 16;
/** Even level ground is split near the eye, where huge triangles would lose precision. */
const ERROR_PER_SQUARE = 0.005;
/** A chunk of this stride is built in one step, with all that is below it. */
const STEP_STRIDE = 4;

export interface Chunk {
  readonly sheet: Sheet;
  readonly column: number;
  readonly row: number;
  /** Heights of the sheet from one vertex to the next; at 1 the chunk is exact. */
  readonly stride: number;
  /** Above the sheet's base. */
  readonly lowM: number;
  readonly highM: number;
  /** No height of the sheet is further than this from the chunk's triangles. */
  readonly errorM: number;
  readonly children: readonly Chunk[];
}

/** A chunk with a skirt, which hangs from its edges far enough to meet any neighbour. */
export interface Chosen {
  readonly chunk: Chunk;
  readonly skirtM: number;
  readonly distanceM: number;
}

/** Ground that covers each place at most once. */
export interface Cover {
  readonly roots: readonly Chunk[];
  /** If this chunk may border another sheet, which may be of any height: the least of those. */
  seamFloorM(chunk: Chunk): number | undefined;
}

export function buildChunks(sheet: Sheet): Generator<void, Chunk> {
  const squares = MathUtils.ceilPowerOfTwo(Math.max(sheet.columns, sheet.rows) - 1);
  return buildChunk(sheet, 0, 0, Math.max(squares / CHUNK_SQUARES, 1));
}

/** Splits the worst chunk until none looks wrong, and says what share of error is left. */
export function chooseChunks(
  cover: Cover,
  eyeM: Vector3,
  { groundTolerance, maxChunkSplits }: Quality,
  reachM = Infinity,
): { chosen: Chosen[]; tolerance: number } {
  const chunks = cover.roots.filter((root) => distanceToM(root, eyeM) < reachM);
  const errors = chunks.map((chunk) => apparentError(chunk, eyeM));
  let worst = Math.max(...errors);
  for (let splits = 0; worst > groundTolerance && splits < maxChunkSplits; splits++) {
    const at = errors.indexOf(worst);
    const { children } = chunks[at];
    chunks.splice(at, 1, ...children);
    errors.splice(at, 1, ...children.map((child) => apparentError(child, eyeM)));
    worst = Math.max(...errors);
  }
  const tolerance = Math.max(worst, groundTolerance);
  const chosen = chunks.map((chunk) => {
    const distanceM = distanceToM(chunk, eyeM);
    const farthestM = distanceM + 2 * sideOfM(chunk) + chunk.highM - chunk.lowM;
    const toFloorM = chunk.sheet.baseM + chunk.highM - (cover.seamFloorM(chunk) ?? Infinity);
    // A neighbour of the same sheet is wrong by at most `tolerance` of its distance.
    const skirtM = Math.max(chunk.errorM, toFloorM) + tolerance * farthestM;
    return { chunk, skirtM, distanceM };
  });
  return { chosen: chosen.sort((a, b) => a.distanceM - b.distanceM), tolerance };
}

/** One at the greatest edge of its sheet may be cut short of this. */
export function sideOfM({ stride, sheet }: Chunk): number {
  return CHUNK_SQUARES * stride * sheet.spacingM;
}

function distanceToM(chunk: Chunk, eyeM: Vector3): number {
  const { cornerM, spacingM, baseM } = chunk.sheet;
  const x = gapM(eyeM.x, cornerM[0] + chunk.column * spacingM, sideOfM(chunk));
  const y = gapM(eyeM.y, baseM + chunk.lowM, chunk.highM - chunk.lowM);
  const z = gapM(eyeM.z, cornerM[1] + chunk.row * spacingM, sideOfM(chunk));
  return Math.sqrt(x * x + y * y + z * z);
}

/** From a point on a line to a stretch of it. */
export function gapM(atM: number, fromM: number, lengthM: number): number {
  return Math.max(fromM - atM, atM - fromM - lengthM, 0);
}

function apparentError(chunk: Chunk, eyeM: Vector3): number {
  if (chunk.stride === 1) return 0;
  const errorM = Math.max(chunk.errorM, chunk.stride * chunk.sheet.spacingM * ERROR_PER_SQUARE);
  return errorM / Math.max(distanceToM(chunk, eyeM), 1e-3);
}

function* buildChunk(
  sheet: Sheet,
  column: number,
  row: number,
  stride: number,
): Generator<void, Chunk> {
  if (stride === 1) return buildLeaf(sheet, column, row);
  const half = (stride * CHUNK_SQUARES) / 2;
  const quarters: Chunk[] = [];
  for (let at = 0; at < 4; at++) {
    const [x, z] = [column + (at % 2) * half, row + (at >> 1) * half];
    const isInside = x < sheet.columns - 1 && z < sheet.rows - 1;
    if (isInside) quarters.push(yield* buildChunk(sheet, x, z, stride / 2));
  }
  if (stride === STEP_STRIDE) yield;
  const childErrorM = Math.max(...quarters.map((child) => child.errorM));
  return {
    sheet,
    column,
    row,
    stride,
    lowM: Math.min(...quarters.map((child) => child.lowM)),
    highM: Math.max(...quarters.map((child) => child.highM)),
    errorM: childErrorM + gapToChildrenM(sheet, column, row, stride),
    children: quarters.filter((child) => child.highM > sheet.unseenM),
  };
}

function buildLeaf(sheet: Sheet, column: number, row: number): Chunk {
  let [lowM, highM] = [Infinity, -Infinity];
  for (let down = 0; down <= CHUNK_SQUARES; down++) {
    for (let across = 0; across <= CHUNK_SQUARES; across++) {
      const heightM = sampleM(sheet, column + across, row + down);
      lowM = Math.min(lowM, heightM);
      highM = Math.max(highM, heightM);
    }
  }
  return { sheet, column, row, stride: 1, lowM, highM, errorM: 0, children: [] };
}

/** How far the vertices that the children add are from this chunk's triangles. */
function gapToChildrenM(sheet: Sheet, column: number, row: number, stride: number): number {
  const step = stride / 2;
  const [lastColumn, lastRow] = [sheet.columns - 1, sheet.rows - 1];
  const endColumn = Math.min(column + stride * CHUNK_SQUARES, lastColumn + step - 1);
  const endRow = Math.min(row + stride * CHUNK_SQUARES, lastRow + step - 1);
  let worstM = 0;
  for (let z = row; z <= endRow; z += step) {
    const top = z - (z % stride);
    const v = shareOfSquare(z, top, stride, lastRow);
    for (let x = column; x <= endColumn; x += step) {
      const left = x - (x % stride);
      const u = shareOfSquare(x, left, stride, lastColumn);
      const drawnM = inSquareM(sheet, left, top, stride, u, v);
      worstM = Math.max(worstM, Math.abs(sampleM(sheet, x, z) - drawnM));
    }
  }
  return worstM;
}

/** The square at a sheet's greatest edge is cut short there. */
function shareOfSquare(at: number, from: number, side: number, last: number): number {
  return at === from ? 0 : (Math.min(at, last) - from) / (Math.min(from + side, last) - from);
}
