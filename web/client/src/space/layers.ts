// Zones' colliders. Each zone's are indexed apart, so that a scene takes or drops them in an instant.
import type { ZoneContent } from "../land/api.js";
import { type Bounds, distanceToM, grown, inGrid } from "./bounds.js";
import type { Mesh } from "./mesh.js";
import { Placement } from "./placement.js";
import { Solid } from "./solid.js";
import { CELL_M, cellOf, NEAR_M, type Square, squaresIn } from "./squares.js";

/** A zone holds up what is this near to its bounds. */
const AWAITED_M = 4;
const SQUARES_PER_STEP = 32;
const NONE: readonly Layer[] = [];

/** Whatever lies within {@link NEAR_M} of a square, in the order of the zone's document. */
interface Listing {
  readonly solids: Solid[];
  readonly meshes: Placement[];
}

export class Layer {
  readonly bySquare = new Map<Square, Listing>();
  readonly cells = new Set<number>();

  constructor(readonly name: string) {}

  /** Takes in a zone, in short steps. `meshOf` gives the triangles of a model, by its path. */
  *fill(zone: ZoneContent, meshOf: (path: string) => Mesh | undefined): Generator<void> {
    for (const piece of zone.pieces) {
      if (piece.kind === "decor") continue;
      const solid = Solid.ofPiece(piece);
      yield* this.list(solid.bounds(NEAR_M), ({ solids }) => solids.push(solid));
    }
    for (const { file, at, yaw, scale, solid } of zone.models) {
      const mesh = solid && meshOf(file);
      if (!mesh) continue;
      const placement = new Placement(mesh, { x: at[0], y: at[1], z: at[2] }, yaw, scale);
      yield* this.list(grown(placement.bounds, NEAR_M), ({ meshes }) => meshes.push(placement));
    }
  }

  private *list(bounds: Bounds, add: (listing: Listing) => void): Generator<void> {
    let count = 0;
    for (const square of squaresIn(bounds)) {
      const listing = this.bySquare.get(square) ?? { solids: [], meshes: [] };
      add(listing);
      this.bySquare.set(square, listing);
      this.cells.add(cellOf(square));
      if (count++ % SQUARES_PER_STEP === 0) yield;
    }
  }
}

export class Layers {
  /** In the order of their names. */
  private readonly byCell = new Map<number, readonly Layer[]>();
  /** By a zone's name, the cells in which nothing moves until its walls are there. */
  private readonly awaited = new Map<string, Bounds>();

  get isEmpty(): boolean {
    return this.byCell.size === 0 && this.awaited.size === 0;
  }

  add(layer: Layer): void {
    for (const cell of layer.cells) {
      const layers = [layer, ...(this.byCell.get(cell) ?? NONE)];
      layers.sort((a, b) => (a.name < b.name ? -1 : 1));
      this.byCell.set(cell, layers);
    }
  }

  remove(layer: Layer): void {
    for (const cell of layer.cells) {
      const rest = this.byCell.get(cell)?.filter((other) => other !== layer);
      if (rest?.length) this.byCell.set(cell, rest);
      else this.byCell.delete(cell);
    }
  }

  setAwaited(name: string, bounds: Bounds | undefined): void {
    if (bounds) this.awaited.set(name, inGrid(grown(bounds, AWAITED_M), CELL_M));
    else this.awaited.delete(name);
  }

  isAwaited(x: number, z: number): boolean {
    const [column, row] = [Math.floor(x / CELL_M), Math.floor(z / CELL_M)];
    for (const cells of this.awaited.values()) {
      if (distanceToM(cells, column, row) === 0) return true;
    }
    return false;
  }

  solidsIn(square: Square): Solid[] {
    return this.around(square).flatMap((layer) => layer.bySquare.get(square)?.solids ?? []);
  }

  meshesIn(square: Square): Placement[] {
    return this.around(square).flatMap((layer) => layer.bySquare.get(square)?.meshes ?? []);
  }

  private around(square: Square): readonly Layer[] {
    return this.byCell.get(cellOf(square)) ?? NONE;
  }
}
