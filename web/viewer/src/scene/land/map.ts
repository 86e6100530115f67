// Bakes the land's normals and shadows into a texture, so its light is the same at every level of
// detail, and on both sides of a tile's edge.
import type { Pair } from "@throng/client";
import { Vector3 } from "three";
import type { Sheet } from "./sheet.js";

const SUN_RISE_OVER_RUN = 0.62;
/** The sun lies along the grid's diagonal, so one sweep over the rows finds every shadow. */
export const SUN = new Vector3(-Math.SQRT1_2, SUN_RISE_OVER_RUN, -Math.SQRT1_2).normalize();
/** A place stands out by how far it is above the land this many texels away. */
const EXPOSURE_REACH = 5;
const TEXELS_PER_STEP = 4096;

export interface LandMap {
  /** The normal's x and z, sunlight, and how far the place stands out. */
  texels: Uint8ClampedArray;
  columns: number;
  rows: number;
  texelM: number;
  /** The x and z of the first texel's outer corner. */
  cornerM: Pair;
}

/** It has a texel for every `stride` heights of the sheet. */
export function* bakeLandMap(sheet: Sheet, stride: number): Generator<void, LandMap> {
  const [columns, rows] = [Math.ceil(sheet.columns / stride), Math.ceil(sheet.rows / stride)];
  const texelM = sheet.spacingM * stride;
  const cornerM = [sheet.cornerM[0] - texelM / 2, sheet.cornerM[1] - texelM / 2] as const;
  const map = { texels: new Uint8ClampedArray(columns * rows * 4), columns, rows, texelM, cornerM };
  const shadowTopsM = new Float32Array(columns + rows).fill(-Infinity);
  const rowsPerStep = Math.ceil(TEXELS_PER_STEP / columns);
  for (let row = 0; row < rows; row++) {
    if (row % rowsPerStep === 0) yield;
    bakeRow(sheet, stride, map, row, shadowTopsM);
  }
  return map;
}

function bakeRow(sheet: Sheet, stride: number, map: LandMap, row: number, topsM: Float32Array) {
  const { heightsM } = sheet;
  const { texels, columns, rows, texelM } = map;
  const shadowDropM = texelM * Math.SQRT2 * SUN_RISE_OVER_RUN;
  const [north, above, here, below, south] = [-EXPOSURE_REACH, -1, 0, 1, EXPOSURE_REACH].map(
    (by) => within(row + by, rows) * stride * sheet.columns,
  );
  for (let column = 0; column < columns; column++) {
    const at = column * stride;
    const heightM = heightsM[here + at];
    const leftM = heightsM[here + within(column - 1, columns) * stride];
    const rightM = heightsM[here + within(column + 1, columns) * stride];
    const slopeX = (rightM - leftM) / (2 * texelM);
    const slopeZ = (heightsM[below + at] - heightsM[above + at]) / (2 * texelM);
    const length = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ + 1);

    const diagonal = column - row + rows;
    const shadowTopM = Math.max(topsM[diagonal] - shadowDropM, heightM);
    topsM[diagonal] = shadowTopM;

    const westM = heightsM[here + within(column - EXPOSURE_REACH, columns) * stride];
    const eastM = heightsM[here + within(column + EXPOSURE_REACH, columns) * stride];
    const aboutM = (westM + eastM + heightsM[north + at] + heightsM[south + at]) / 4;

    const texel = (row * columns + column) * 4;
    texels[texel] = 128 - (127 * slopeX) / length;
    texels[texel + 1] = 128 - (127 * slopeZ) / length;
    texels[texel + 2] = 255 * (1 - (shadowTopM - heightM) / (2 * shadowDropM));
    texels[texel + 3] = 128 + (600 * (heightM - aboutM)) / (EXPOSURE_REACH * texelM);
  }
}

function within(at: number, count: number): number {
  return at < 0 ? 0 : at >= count ? count - 1 : at;
}
