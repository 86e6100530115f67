// Copies the tiles about a place into one grid, in which no tile's edge can be told.
import type { Land, LandInfo, TileLevel, Pair, Tile } from "@throng/client";
import { CHUNK_SQUARES } from "../chunks.js";
import { heightOnM, type Sheet, sheetOf } from "../sheet.js";
import { TILES_PER_FAR } from "./quilt.js";

/** In texels, for each level. The near one is baked anew for every edit, so it is the smaller. */
const SIDES = [384, 512];
/** Beside a missing tile, the near map gives way to the far one over this share of a tile. */
const FRINGE = 1 / 8;
/** The far map spans this many horizons, and the near one about this many metres at least. */
const SPAN = { horizons: 2.5, nearM: 750 };
const ROWS_PER_STEP = 16;

type Tiles = Pick<Land, "tile">;

/** A square of the samples of one level, which are counted from the world's origin. */
export interface Frame {
  readonly level: TileLevel;
  readonly first: Pair;
  /** In texels. */
  readonly side: number;
  /** Samples from one texel to the next. */
  readonly stride: number;
  readonly squaresPerTile: number;
  readonly spacingM: number;
}

export interface Survey {
  readonly sheet: Sheet;
  /** Each texel's four sum to 255, or in a near survey to less where it gives way to the far one. */
  readonly blends: Uint8ClampedArray;
}

export function frameAbout(info: LandInfo, level: TileLevel, x: number, z: number): Frame {
  const squaresPerTile = level === 0 ? info.samples - 1 : CHUNK_SQUARES * TILES_PER_FAR;
  const spacingM = level === 0 ? info.tileM / squaresPerTile : info.tileM / CHUNK_SQUARES;
  const side = SIDES[level];
  const spanM = side * spacingM;
  const wanted = level === 0 ? SPAN.nearM / spanM - 0.5 : (SPAN.horizons * info.horizonM) / spanM;
  const stride = Math.max(Math.ceil(wanted), 1);
  const first = (atM: number) => (Math.round(atM / spacingM / stride) - side / 2) * stride;
  return { level, first: [first(x), first(z)], side, stride, squaresPerTile, spacingM };
}

export function* survey(land: Tiles, frame: Frame): Generator<void, Survey> {
  const { first, side, spacingM, stride } = frame;
  const sheet: Sheet = {
    columns: side,
    rows: side,
    spacingM: spacingM * stride,
    cornerM: [first[0] * spacingM, first[1] * spacingM],
    baseM: 0,
    heightsM: new Float32Array(side ** 2),
    unseenM: -Infinity,
  };
  const into = { sheet, blends: new Uint8ClampedArray(side ** 2 * 4) };
  const [across, down] = first.map((sample) => runsOf(sample, frame));
  for (const rows of down) {
    for (const columns of across) {
      const copyRow = rowCopier(land, frame, into, columns, rows);
      for (let row = rows.from; row < rows.to; row++) {
        if (row % ROWS_PER_STEP === 0) yield;
        copyRow(row);
      }
    }
  }
  return into;
}

/** The texels along one axis that lie in one tile. */
interface Run {
  tile: number;
  from: number;
  to: number;
  /** The tile's own sample at `from`. */
  sample: number;
}

function runsOf(first: number, { side, stride, squaresPerTile }: Frame): Run[] {
  const runs: Run[] = [];
  for (let from = 0; from < side; from = runs[runs.length - 1].to) {
    const tile = Math.floor((first + from * stride) / squaresPerTile);
    const sample = first + from * stride - tile * squaresPerTile;
    const to = Math.min(from + Math.ceil((squaresPerTile - sample) / stride), side);
    runs.push({ tile, from, to, sample });
  }
  return runs;
}

function rowCopier(land: Tiles, frame: Frame, into: Survey, columns: Run, rows: Run) {
  const { level, side, stride, squaresPerTile } = frame;
  const tile = land.tile(level, columns.tile, rows.tile);
  // After a reload that changes the tiles' size, the old ones stay until they are replaced.
  if (tile?.samples !== squaresPerTile + 1) {
    const [x, z] = [columns, rows].map((run) => Math.floor(run.tile / TILES_PER_FAR));
    return gapFiller(level === 0 ? land.tile(1, x, z) : undefined, level, into, columns);
  }
  const gaps = level === 0 ? gapsAbout(land, tile) : [];
  return (row: number) => {
    const { heightsM, blend, samples } = tile;
    const down = rows.sample + (row - rows.from) * stride;
    for (let column = columns.from; column < columns.to; column++) {
      const across = columns.sample + (column - columns.from) * stride;
      const from = down * samples + across;
      const to = row * side + column;
      into.sheet.heightsM[to] = heightsM[from];
      const share = shareNear(gaps, across / squaresPerTile, down / squaresPerTile);
      copyBlend(blend, from * 4, into.blends, to * 4, share * 255);
    }
  };
}

/** Where a tile is missing its heights still bear on its neighbours' slopes and shadows. */
function gapFiller(
  far: Tile | undefined,
  level: TileLevel,
  { sheet, blends }: Survey,
  columns: Run,
) {
  const below = far && sheetOf(far);
  const { heightsM, cornerM, spacingM, columns: side } = sheet;
  return (row: number) => {
    for (let column = columns.from; column < columns.to; column++) {
      const to = row * side + column;
      heightsM[to] = below
        ? heightOnM(below, cornerM[0] + column * spacingM, cornerM[1] + row * spacingM)
        : heightsM[column > 0 ? to - 1 : Math.max(to - side, 0)];
      blends[to * 4] = level * 255;
    }
  };
}

/** The offsets of a tile's missing neighbours. */
function gapsAbout(land: Tiles, { at }: Tile): Pair[] {
  const about = [-1, 0, 1].flatMap((z) => [-1, 0, 1].map((x): Pair => [x, z]));
  return about.filter(([x, z]) => !land.tile(0, at[0] + x, at[1] + z));
}

/** `u` and `v` run from 0 to 1 across the tile. */
function shareNear(gaps: readonly Pair[], u: number, v: number): number {
  let share = 1;
  if (Math.min(u, v, 1 - u, 1 - v) >= FRINGE) return share;
  for (const gap of gaps) {
    const alongX = gap[0] === 0 ? 0 : gap[0] < 0 ? u : 1 - u;
    const alongZ = gap[1] === 0 ? 0 : gap[1] < 0 ? v : 1 - v;
    share = Math.min(share, Math.max(alongX, alongZ) / FRINGE);
  }
  return share;
}

/** With no weights, or none yet, the first texture has it all. */
function copyBlend(
  blend: Uint8Array | undefined,
  from: number,
  into: Uint8ClampedArray,
  to: number,
  total: number,
): void {
  const sum = blend ? blend[from] + blend[from + 1] + blend[from + 2] + blend[from + 3] : 0;
  if (!blend || sum === 0) return void (into[to] = total);
  const scale = total / sum;
  for (let layer = 0; layer < 4; layer++) into[to + layer] = blend[from + layer] * scale;
}
