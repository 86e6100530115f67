// Reads and writes the tiles that are shown, in coordinates that run on across them.
import type { LandInfo, Pair, Vec3 } from "@throng/client";
import { HEIGHT_STEPS_PER_M, type HeldTile, keyOf } from "../../sdk.js";
import type { Holdings } from "../../spectator/holdings.js";
import { blendOf } from "../brushes/painting.js";
import { homesOf, type Part, periodOf } from "./grid.js";
import type { Change, Source } from "./sketch.js";

/** A brush fades out over this many samples before a template's edge, or it would leave a cliff. */
const EDGE_FADE = 4;

export class Ground implements Source {
  constructor(
    private readonly holdings: Holdings,
    readonly isTemplate: boolean,
  ) {}

  get info(): LandInfo | undefined {
    return this.holdings.land.info;
  }

  get samples(): number {
    return this.info?.samples ?? 2;
  }

  get tiles(): HeldTile[] {
    return [...this.holdings.streaming.tiling.shown.values()].filter(({ level }) => level === 0);
  }

  /** From one sample or cell to the next. */
  stepM(part: Part): number {
    return (this.info?.tileM ?? 1) / periodOf(part, this.samples);
  }

  cellAt({ x, z }: Vec3): Pair {
    return [Math.floor(x / this.stepM("objects")), Math.floor(z / this.stepM("objects"))];
  }

  /** Where an object in this cell stands. */
  spotOf([x, z]: Pair): Vec3 | undefined {
    const [[tileX, tileZ, index]] = homesOf("objects", this.samples, x, z);
    const tile = this.tile(tileX, tileZ);
    return tile && this.holdings.streaming.tiling.ground?.spot(tile, index);
  }

  /** How far a sample may be changed, from 0 where it is locked to 1. */
  freedom(x: number, z: number): number {
    if (!this.isTemplate) return 1;
    const last = this.samples - 1;
    return Math.min(Math.max(Math.min(x, z, last - x, last - z) / EDGE_FADE, 0), 1);
  }

  read(part: Part, x: number, z: number): number | undefined {
    for (const [tileX, tileZ, index] of homesOf(part, this.samples, x, z)) {
      const tile = this.tile(tileX, tileZ);
      if (!tile) continue;
      if (part === "heights") return tile.heightsM[index] * HEIGHT_STEPS_PER_M;
      if (part === "objects") return tile.pixels?.[index] ?? 0;
      return tile.blend && blendOf([...tile.blend.subarray(4 * index, 4 * index + 4)]);
    }
    return undefined;
  }

  /** Shows changes, on every tile that has them or on just one. */
  show(part: Part, changes: Iterable<Change>, only?: HeldTile): void {
    const edits = new Map<HeldTile, number[]>();
    for (const { x, z, after } of changes) {
      for (const [tileX, tileZ, index] of homesOf(part, this.samples, x, z)) {
        const tile = this.tile(tileX, tileZ);
        if (!tile || (only && tile !== only)) continue;
        if (!edits.has(tile)) edits.set(tile, []);
        edits.get(tile)?.push(index, Math.round(after));
      }
    }
    for (const [tile, pixels] of edits)
      tile.edit({ at: tile.at, heights: [], blends: [], objects: [], [part]: pixels });
  }

  private tile(x: number, z: number): HeldTile | undefined {
    return this.holdings.streaming.tiling.shown.get(keyOf({ level: 0, at: [x, z] }));
  }
}
