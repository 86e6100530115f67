// The objects that are selected, and finding objects by where they are on the screen.
import type { Pair, Vec3 } from "@throng/client";
import type { Camera } from "@throng/viewer";
import { cellOf } from "../strokes/grid.js";
import type { Ground } from "../strokes/ground.js";
import type { Sketch } from "../strokes/sketch.js";
import { kindOf } from "./pixel.js";

const PICK = { leastPx: 12, leastM: 0.8, rangeM: 400 };
/** A tree's collider is its trunk, and its crown is above that. */
const HEIGHT_PER_COLLIDER = 1.8;

export interface Picked {
  readonly cell: Pair;
  readonly pixel: number;
}

export class Selection {
  private cells: Pair[] = [];

  constructor(private readonly ground: Ground) {}

  /** Less any that an undo or another editor has taken away. */
  get objects(): Picked[] {
    return this.cells
      .map((cell) => ({ cell, pixel: this.ground.read("objects", ...cell) ?? 0 }))
      .filter(({ pixel }) => pixel !== 0);
  }

  set(cells: readonly Pair[]): void {
    this.cells = [...new Map(cells.map((cell) => [String(cell), cell])).values()];
  }

  alter(sketch: Sketch, alter: (pixel: number) => number): void {
    for (const { cell } of this.objects) sketch.alter("objects", ...cell, alter);
  }

  /** The object whose upright axis passes nearest to a pixel, if any is near. */
  under(camera: Camera, [x, y]: Pair): Pair | undefined {
    const [foot, top] = [camera.eyeM.clone(), camera.eyeM.clone()];
    let [best, bestPx]: [Pair | undefined, number] = [undefined, Infinity];
    for (const { cell, pixel, atM } of this.near(camera)) {
      const collider = this.ground.info?.objects.get(kindOf(pixel))?.collider;
      const heightM = (collider?.size[1] ?? 0) * HEIGHT_PER_COLLIDER;
      if (!camera.toScreenPx(atM, 0, foot)) continue;
      camera.toScreenPx(atM, heightM, top);
      const [acrossPx, downPx] = [top.x - foot.x, top.y - foot.y];
      const along =
        ((x - foot.x) * acrossPx + (y - foot.y) * downPx) / (acrossPx ** 2 + downPx ** 2);
      const share = Math.min(Math.max(along || 0, 0), 1);
      const gapPx = Math.hypot(foot.x + acrossPx * share - x, foot.y + downPx * share - y);
      const widthM = Math.max(PICK.leastM, heightM / 4, (collider?.size[0] ?? 0) / 2);
      const reachPx = Math.max(PICK.leastPx, widthM / foot.z / camera.radiansPerPx);
      if (gapPx < reachPx && gapPx < bestPx) [best, bestPx] = [cell, gapPx];
    }
    return best;
  }

  /** Those whose feet are between two corners on the screen. */
  within(camera: Camera, from: Pair, to: Pair): Pair[] {
    const foot = camera.eyeM.clone();
    const spans = (px: number, axis: number) => (px - from[axis]) * (px - to[axis]) <= 0;
    return [...this.near(camera)]
      .filter(({ atM }) => camera.toScreenPx(atM, 0, foot) && spans(foot.x, 0) && spans(foot.y, 1))
      .map(({ cell }) => cell);
  }

  private *near({ eyeM }: Camera): Generator<Picked & { atM: Vec3 }> {
    const { ground } = this;
    for (const { at, pixels, samples } of ground.tiles) {
      for (let index = 0; pixels && index < pixels.length; index++) {
        const pixel = pixels[index];
        const kind = pixel === 0 ? undefined : ground.info?.objects.get(kindOf(pixel));
        if (!kind) continue;
        const cell = cellOf([...at, index], samples);
        const atM = ground.spotOf(cell);
        if (atM && eyeM.distanceTo(atM) < Math.min(kind.rangeM * 2, PICK.rangeM))
          yield { cell, pixel, atM };
      }
    }
  }
}
