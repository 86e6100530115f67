// Squares of ground, by which solids are found.
import { type Bounds, inGrid } from "./bounds.js";
import type { Ray } from "./ray.js";

/** The widest radius of a motor, and its reach for a ladder. */
export const NEAR_M = 3.5;
export const CELL_M = 64;

const SIDE_M = 8;
/** More than the squares from one edge of the widest world to the other. */
const ROW = 2 ** 23;

/** A square's position along x and along z, in one number. */
export type Square = number;

/** A position in any grid of squares no smaller than these, in one number. */
export function placeIn(column: number, row: number): number {
  return row * ROW + column;
}

export function squareAt(x: number, z: number): Square {
  return placeIn(indexOf(x), indexOf(z));
}

export function boundsOf(square: Square): Bounds {
  const row = Math.round(square / ROW);
  const [x, z] = [(square - row * ROW) * SIDE_M, row * SIDE_M];
  return [x, z, x + SIDE_M, z + SIDE_M];
}

/** The square of {@link CELL_M} that it lies in. */
export function cellOf(square: Square): number {
  const [x, z] = boundsOf(square);
  return placeIn(Math.floor(x / CELL_M), Math.floor(z / CELL_M));
}

/** The squares that a rectangle reaches into. */
export function* squaresIn(bounds: Bounds): Generator<Square> {
  const [left, top, right, bottom] = inGrid(bounds, SIDE_M);
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) yield placeIn(column, row);
  }
}

/** Visits the squares that a ray crosses, in order. A visit may shorten the ray. */
export function visitSquares(ray: Ray, visit: (square: Square) => void): void {
  const { from, direction } = ray;
  let square = squareAt(from.x, from.z);
  let borderXM = firstBorderM(from.x, direction.x);
  let borderZM = firstBorderM(from.z, direction.z);
  for (visit(square); Math.min(borderXM, borderZM) < ray.lengthM; visit(square)) {
    if (borderZM < borderXM) {
      square += direction.z > 0 ? ROW : -ROW;
      borderZM += SIDE_M / Math.abs(direction.z);
    } else {
      square += direction.x > 0 ? 1 : -1;
      borderXM += SIDE_M / Math.abs(direction.x);
    }
  }
}

function firstBorderM(from: number, rate: number): number {
  return rate === 0 ? Infinity : ((indexOf(from) + (rate > 0 ? 1 : 0)) * SIDE_M - from) / rate;
}

function indexOf(metres: number): number {
  return Math.floor(metres / SIDE_M);
}
