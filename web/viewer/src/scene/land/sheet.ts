// A grid of heights that is drawn: all of a bounded world, or one tile of an endless one.
import type { Pair, Tile } from "@throng/client";

export interface Sheet {
  readonly columns: number;
  readonly rows: number;
  readonly spacingM: number;
  /** The x and z of the first height. */
  readonly cornerM: Pair;
  readonly baseM: number;
  /** Above the base, row after row. */
  readonly heightsM: Float32Array;
  /** Ground that is no higher above the base than this cannot be seen through the sea. */
  readonly unseenM: number;
}

export function sheetOf({ samples, spacingM, cornerM, heightsM }: Tile): Sheet {
  const [columns, rows] = [samples, samples];
  return { columns, rows, spacingM, cornerM, heightsM, baseM: 0, unseenM: -Infinity };
}

/** Above the base. Beyond the greatest column or row, it is the height there. */
export function sampleM({ heightsM, columns, rows }: Sheet, column: number, row: number): number {
  return heightsM[Math.min(row, rows - 1) * columns + Math.min(column, columns - 1)];
}

/** Beyond an edge it is the height at that edge. */
export function heightOnM(sheet: Sheet, x: number, z: number): number {
  const across = Math.max((x - sheet.cornerM[0]) / sheet.spacingM, 0);
  const down = Math.max((z - sheet.cornerM[1]) / sheet.spacingM, 0);
  const column = Math.floor(across);
  const row = Math.floor(down);
  return sheet.baseM + inSquareM(sheet, column, row, 1, across - column, down - row);
}

/** As in the server's terrain, the diagonal joins a square's least corner to its greatest. */
export function inSquareM(
  sheet: Sheet,
  column: number,
  row: number,
  side: number,
  u: number,
  v: number,
): number {
  const first = sampleM(sheet, column, row);
  const last = sampleM(sheet, column + side, row + side);
  const middle = u >= v ? sampleM(sheet, column + side, row) : sampleM(sheet, column, row + side);
  return first + (middle - first) * Math.max(u, v) + (last - middle) * Math.min(u, v);
}
