// Counts on a grid: which grid suits the screen, two versions compared, and the hottest spots.
import type { Bounds } from "../api/values.js";
import type { Heat } from "../api/telemetry.js";

const CELL_PX = 10;
const LEAST_CELL_M = 0.5;
const MOST_SIDE = 512;
/** A spot is its hottest cell and those this near. */
const SPOT_CELLS = 2;
/** Beside the hottest spot, one with less than this share of it is noise. */
const LEAST_SHARE = 0.03;

export interface Grid {
  bounds: Bounds;
  side: number;
  /** By a cell's index. */
  values: Map<number, number>;
}

export interface Spot {
  x: number;
  z: number;
  value: number;
  radiusM: number;
}

/** A square over what is seen, whose cells stay in place as the map is panned. */
export function gridOver([x0, z0, x1, z1]: Bounds, scale: number): Omit<Grid, "values"> {
  const spanM = Math.max(x1 - x0, z1 - z0);
  const leastM = Math.max(CELL_PX / Math.SQRT2 / scale, spanM / (MOST_SIDE - 1), LEAST_CELL_M);
  const cellM = 2 ** Math.ceil(Math.log2(leastM));
  const [x, z] = [x0, z0].map((least) => Math.floor(least / cellM) * cellM);
  const side = Math.ceil(spanM / cellM) + 1;
  return { bounds: [x, z, x + side * cellM, z + side * cellM], side };
}

export function counts({ bounds, side, cells }: Heat, weight = 1): Grid {
  const values = new Map<number, number>();
  for (let at = 0; at < cells.length; at += 2) values.set(cells[at], cells[at + 1] * weight);
  return { bounds, side, values };
}

export function per100Sessions(heat: Heat): Grid {
  return counts(heat, 100 / Math.max(heat.sessions, 1));
}

/** Above zero where `grid` has more than `base`. */
export function difference(grid: Grid, base: Grid): Grid {
  const values = new Map(grid.values);
  for (const [index, value] of base.values) {
    const change = (values.get(index) ?? 0) - value;
    if (Math.abs(change) < 1e-9) values.delete(index);
    else values.set(index, change);
  }
  return { ...grid, values };
}

export function peakOf(grids: readonly Grid[]): number {
  let peak = 0;
  for (const { values } of grids)
    values.forEach((value) => (peak = Math.max(peak, Math.abs(value))));
  return peak;
}

export function cellSideM({ bounds, side }: Grid): number {
  return (bounds[2] - bounds[0]) / side;
}

export function valueAt(grid: Grid, x: number, z: number): number | undefined {
  const [column, row] = [x - grid.bounds[0], z - grid.bounds[1]].map((offsetM) =>
    Math.floor(offsetM / cellSideM(grid)),
  );
  return column >= 0 && column < grid.side ? grid.values.get(row * grid.side + column) : undefined;
}

/** The greatest first, whatever their sign. No cell counts towards two. */
export function hottest(grid: Grid, most: number): Spot[] {
  const left = new Map(grid.values);
  const spots: Spot[] = [];
  for (const [index] of [...left].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))) {
    if (spots.length >= 4 * most) break;
    if (left.has(index) && isPeak(grid, index)) spots.push(takeSpot(grid, left, index));
  }
  spots.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const least = Math.abs(spots[0]?.value) * LEAST_SHARE;
  return spots.filter(({ value }) => Math.abs(value) >= least).slice(0, most);
}

/** The slopes of a hot spot are not spots of their own. */
function isPeak({ side, values }: Grid, index: number): boolean {
  const size = (cell: number) => Math.abs(values.get(cell) ?? 0);
  return cellsRound(index, side).every((cell) => size(cell) <= size(index));
}

function cellsRound(index: number, side: number): number[] {
  const near = (middle: number) =>
    Array.from({ length: 2 * SPOT_CELLS + 1 }, (_, step) => middle + step - SPOT_CELLS).filter(
      (place) => place >= 0 && place < side,
    );
  const columns = near(index % side);
  return near(Math.floor(index / side)).flatMap((row) => columns.map((one) => row * side + one));
}

function takeSpot(grid: Grid, left: Map<number, number>, index: number): Spot {
  const { side, bounds } = grid;
  const sum = { value: 0, weight: 0, column: 0, row: 0 };
  for (const cell of cellsRound(index, side)) {
    const value = left.get(cell) ?? 0;
    left.delete(cell);
    sum.value += value;
    sum.weight += Math.abs(value);
    sum.column += Math.abs(value) * ((cell % side) + 0.5);
    sum.row += Math.abs(value) * (Math.floor(cell / side) + 0.5);
  }
  const cellM = cellSideM(grid);
  return {
    x: bounds[0] + (cellM * sum.column) / sum.weight,
    z: bounds[1] + (cellM * sum.row) / sum.weight,
    value: sum.value,
    radiusM: cellM * (SPOT_CELLS + 0.5),
  };
}
