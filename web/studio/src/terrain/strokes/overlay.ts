// Shows strokes on the tiles until the server's own tiles have them.
//
// A sketch holds values and not differences, so it does no harm on a tile that already has it.
import type { HeldTile } from "../../sdk.js";
import type { Spectator } from "../../spectator/spectator.js";
import { PARTS } from "./grid.js";
import type { Ground } from "./ground.js";
import type { Sketch } from "./sketch.js";

/** A change of content soon after an answer may be that of an earlier stroke. */
const TAKEN_UP_MS = { soonest: 1500, latest: 15_000 };

interface Saved {
  readonly atMs: number;
  /** The world's content before the stroke was sent. */
  readonly content: string;
  refetchedAtMs?: number;
}

export class Overlay {
  content = "";
  /** Oldest first. */
  private readonly sketches = new Map<Sketch, Saved | undefined>();
  private readonly covered = new WeakSet<HeldTile>();

  constructor(
    private readonly ground: Ground,
    private readonly spectator: Spectator,
  ) {
    spectator.holdings.listeners.add("tile", (tile: HeldTile) => {
      if (tile.level === 0 && !this.covered.has(tile)) this.cover(tile);
      this.covered.add(tile);
    });
  }

  /** Shows what is new in a sketch. */
  show(sketch: Sketch): void {
    if (!this.sketches.has(sketch)) this.sketches.set(sketch, undefined);
    const unshown = sketch.takeUnshown();
    for (const part of PARTS) this.ground.show(part, unshown[part].values());
  }

  noteSaved(sketch: Sketch, contentBefore: string): void {
    this.sketches.set(sketch, { atMs: performance.now(), content: contentBefore });
  }

  remove(...sketches: Sketch[]): void {
    for (const sketch of sketches) this.sketches.delete(sketch);
    if (sketches.every(({ size }) => size === 0)) return;
    for (const tile of this.ground.tiles) tile.resetEdits();
    this.cover();
  }

  /** Lets go of the oldest sketches, once tiles have come that must have them. */
  settle(): void {
    const { surroundings } = this.spectator;
    const [nowMs, settled]: [number, Sketch[]] = [performance.now(), []];
    for (const [sketch, saved] of this.sketches) {
      const waitMs = TAKEN_UP_MS[saved?.content === this.content ? "latest" : "soonest"];
      if (!saved || nowMs < saved.atMs + waitMs) break;
      if (saved.refetchedAtMs === undefined) surroundings.invalidate();
      if (!surroundings.isFreshSince((saved.refetchedAtMs ??= nowMs))) break;
      settled.push(sketch);
    }
    this.remove(...settled);
  }

  private cover(only?: HeldTile): void {
    for (const { changes } of this.sketches.keys()) {
      for (const part of PARTS) this.ground.show(part, changes[part].values(), only);
    }
  }
}
