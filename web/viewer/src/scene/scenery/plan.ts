// The scenery seen from above: what is underfoot at a point, and what the point is inside.
import type { Piece, Terrain, Vec3 } from "@throng/client";
import { Box2, Vector2 } from "three";

const CELL_M = 8;
/** A piece that would fill more cells is tried everywhere instead. */
const MAX_CELLS = 256;
/** A floor this far above the feet still counts, since poses are rounded and extrapolated. */
const STEP_M = 0.4;
/** Grass is this tall, and leans out about this far. */
const GRASS = { heightM: 0.5, reachM: 0.3 };
const NONE: readonly Piece[] = [];

export type Ground = Pick<Terrain, "heightM">;

const spot = new Vector2();

export class Plan {
  constructor(
    private readonly ground: Ground,
    private readonly plots: readonly Plot[],
  ) {}

  /** The height of the ground or of solid scenery, whichever is highest under these feet. */
  floorM(x: number, y: number, z: number): number {
    let floorM = this.ground.heightM(x, z);
    for (const piece of this.near(x, z)) {
      const topM = piece.kind === "solid" ? topOf(piece, x, z, 0) : -Infinity;
      if (topM <= y + STEP_M) floorM = Math.max(floorM, topM);
    }
    return floorM;
  }

  /** Whether a solid model may be underfoot here, of which `floorM` knows nothing. */
  isAmongModels(x: number, z: number): boolean {
    return this.plots.some(({ modelsM }) => modelsM.containsPoint(spot.set(x, z)));
  }

  /** Whether scenery takes the place of the grass at this point of the ground. */
  isPaved(x: number, y: number, z: number): boolean {
    return this.near(x, z).some(
      (piece) => piece.at[1] < y + GRASS.heightM && topOf(piece, x, z, GRASS.reachM) > y,
    );
  }

  isUnderWater({ x, y, z }: Vec3): boolean {
    return this.near(x, z).some(
      (piece) => piece.kind === "water" && piece.at[1] < y && topOf(piece, x, z, 0) > y,
    );
  }

  private near(x: number, z: number): readonly Piece[] {
    let pieces = NONE;
    for (const plot of this.plots) pieces = joined(pieces, plot.near(x, z));
    return pieces;
  }
}

/** The pieces of one zone, or the world's own, by where they are. */
export class Plot {
  /** About its solid models. */
  readonly modelsM = new Box2();
  private readonly piecesM = new Box2();
  private readonly cells = new Map<number, Piece[]>();
  private readonly wide: Piece[] = [];

  near(x: number, z: number): readonly Piece[] {
    if (!this.piecesM.containsPoint(spot.set(x, z))) return NONE;
    const key = keyOf(Math.floor(x / CELL_M), Math.floor(z / CELL_M));
    return joined(this.cells.get(key) ?? NONE, this.wide);
  }

  add(piece: Piece): void {
    const { at, size, yaw } = piece;
    const [cos, sin] = [Math.abs(Math.cos(yaw)), Math.abs(Math.sin(yaw))];
    const halfXM = (size[0] * cos + size[2] * sin) / 2 + GRASS.reachM;
    const halfZM = (size[0] * sin + size[2] * cos) / 2 + GRASS.reachM;
    const cellAt = (side: number) => {
      this.piecesM.expandByPoint(spot.set(at[0] + side * halfXM, at[2] + side * halfZM));
      return [Math.floor(spot.x / CELL_M), Math.floor(spot.y / CELL_M)];
    };
    const [[west, north], [east, south]] = [cellAt(-1), cellAt(1)];
    if ((east - west + 1) * (south - north + 1) > MAX_CELLS) return void this.wide.push(piece);
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) {
        const key = keyOf(column, row);
        if (!this.cells.get(key)?.push(piece)) this.cells.set(key, [piece]);
      }
    }
  }
}

function joined(one: readonly Piece[], other: readonly Piece[]): readonly Piece[] {
  return other.length === 0 ? one : one.length === 0 ? other : [...one, ...other];
}

function keyOf(column: number, row: number): number {
  return row * 2 ** 24 + column;
}

/** Minus infinity if the point is more than `marginM` outside the piece. */
function topOf({ shape, at, size, yaw }: Piece, x: number, z: number, marginM: number): number {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  const u = ((x - at[0]) * cos - (z - at[2]) * sin) / (size[0] / 2 + marginM);
  const v = ((x - at[0]) * sin + (z - at[2]) * cos) / (size[2] / 2 + marginM);
  const isSquare = shape === "box" || shape === "ramp";
  const out = isSquare ? Math.max(Math.abs(u), Math.abs(v)) : Math.hypot(u, v);
  if (out > 1) return -Infinity;
  if (shape === "ramp") return at[1] + (size[1] * (1 + v)) / 2;
  if (shape === "ball") return at[1] + (size[1] * (1 + Math.sqrt(1 - out * out))) / 2;
  return at[1] + size[1] * (shape === "cone" ? 1 - out : 1);
}
