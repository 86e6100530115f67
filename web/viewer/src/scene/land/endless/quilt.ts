// Pieces tiles together: a near tile takes the place of the one chunk of a far tile that it covers.
import type { Land, TileLevel, Tile } from "@throng/client";
import { MathUtils } from "three";
import { buildChunks, type Chunk, CHUNK_SQUARES, type Cover } from "../chunks.js";
import { type Sheet, sheetOf } from "../sheet.js";

/** Along each side of a far tile. */
export const TILES_PER_FAR = 8;

export interface Patch {
  readonly tile: Tile;
  /** Of the tile's heights, when the patch was made. */
  readonly version: number;
  readonly root: Chunk;
}

export function* makePatch(tile: Tile): Generator<void, Patch> {
  const version = tile.versions.heights;
  return { tile, version, root: yield* buildChunks(sheetOf(tile)) };
}

export class Quilt implements Cover {
  /** By {@link Tile.key}. */
  readonly patches = new Map<string, Patch>();
  private readonly farSheets = new WeakSet<Sheet>();
  private sewn: { roots: Chunk[]; floorM: number } | undefined;
  private lastFound: (Patch | undefined)[] = [];

  get roots(): readonly Chunk[] {
    return (this.sewn ??= this.sew()).roots;
  }

  seamFloorM({ sheet, column, row, stride }: Chunk): number | undefined {
    const reachesEnd = Math.max(column, row) + stride * CHUNK_SQUARES >= sheet.columns - 1;
    const isAtSeam = column === 0 || row === 0 || reachesEnd || this.farSheets.has(sheet);
    return isAtSeam ? (this.sewn ??= this.sew()).floorM : undefined;
  }

  /** By its {@link Tile.at}. */
  patch(level: TileLevel, x: number, z: number): Patch | undefined {
    // Places are mostly asked for in runs, and a key is slow to make.
    const last = this.lastFound[level];
    if (last?.tile.at[0] === x && last.tile.at[1] === z) return last;
    return (this.lastFound[level] = this.patches.get(`${level}/${x}/${z}`));
  }

  /** The tile whose patch is missing or out of date, and nearest to a place. */
  mostWanted({ tiles }: Pick<Land, "tiles">, x: number, z: number): Tile | undefined {
    let [best, bestM]: [Tile | undefined, number] = [undefined, Infinity];
    for (const tile of tiles.values()) {
      const patch = this.patches.get(tile.key);
      if (patch?.tile === tile && patch.version === tile.versions.heights) continue;
      const [cornerX, cornerZ] = tile.cornerM;
      const distanceM = Math.hypot(cornerX + tile.sideM / 2 - x, cornerZ + tile.sideM / 2 - z);
      if (distanceM < bestM) [best, bestM] = [tile, distanceM];
    }
    return best;
  }

  /** Without a patch, the key's is removed. */
  set(key: string, patch: Patch | undefined): void {
    if (patch) this.patches.set(key, patch);
    else this.patches.delete(key);
    if (patch?.tile.level === 1) this.farSheets.add(patch.root.sheet);
    this.sewn = undefined;
    this.lastFound = [];
  }

  private sew(): { roots: Chunk[]; floorM: number } {
    const all = [...this.patches.values()];
    const near = all.filter(({ tile }) => tile.level === 0);
    const roots = near.map(({ root }) => root);
    const holes = new Map<Patch | undefined, number[][]>();
    for (const { tile } of near) {
      const [x, z] = tile.at.map((index) => Math.floor(index / TILES_PER_FAR));
      const far = this.patch(1, x, z);
      if (!holes.has(far)) holes.set(far, []);
      const leaf = (index: number) => MathUtils.euclideanModulo(index, TILES_PER_FAR);
      holes.get(far)?.push(tile.at.map((index) => leaf(index) * CHUNK_SQUARES));
    }
    for (const patch of all) {
      if (patch.tile.level === 1) roots.push(...around(patch.root, holes.get(patch) ?? []));
    }
    return { roots, floorM: Math.min(...all.map(({ root }) => root.lowM)) };
  }
}

/** The largest parts of a chunk that leave out the leaves at these columns and rows. */
function around(chunk: Chunk, holes: readonly number[][]): Chunk[] {
  const spans = (at: number, from: number) =>
    at >= from && at < from + chunk.stride * CHUNK_SQUARES;
  const inside = holes.filter(([x, z]) => spans(x, chunk.column) && spans(z, chunk.row));
  return inside.length === 0 ? [chunk] : chunk.children.flatMap((child) => around(child, inside));
}
