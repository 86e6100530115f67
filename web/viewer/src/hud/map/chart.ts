// A picture of the land from above, which follows a place and is painted within the frames' budget.
import type { Client, Vec3 } from "@throng/client";
import { Color, MathUtils } from "three";
import { URGENCY } from "../../scene/budget.js";
import { type Landscape, NO_GROUND_M } from "../../scene/land/landscape.js";
import type { Sight } from "../../scene/view.js";
import { drawLandmarks, type Square } from "./landmarks.js";

/** It spans this much more than is shown, so that it need not be painted at every step. */
const SPARE = 1.3;
/** Objects and zones change with no word of it, so even a chart that seems right grows old. */
const AGE_MS = { least: 400, most: 3000 };
const WATER = { shallow: new Color("#62b4c4"), deep: new Color("#235f8f"), deepM: 9 };

interface Painting extends Square {
  readonly landscape: Landscape;
  readonly version: number;
  readonly atMs: number;
}

export class Chart {
  /** The first is shown while the second is painted. */
  private readonly papers: OffscreenCanvas[];
  private readonly pixels: ImageData;
  private begun: Painting | undefined;
  private shown: Painting | undefined;

  constructor(private readonly sidePx: number) {
    this.papers = [0, 1].map(() => new OffscreenCanvas(sidePx, sidePx));
    this.pixels = new ImageData(sidePx, sidePx);
  }

  update(client: Client, { landscape, budget, camera }: Sight, spanM: number): void {
    const { x, z } = camera.focusM;
    const { begun, shown } = this;
    const { version } = landscape;
    const [sideM, atMs] = [spanM * SPARE, performance.now()];
    if (begun?.landscape === landscape) {
      const isLeft = Math.hypot(x - begun.x, z - begun.z) > (sideM - spanM) / 4;
      const isWrong = isLeft || version !== begun.version || sideM !== begun.sideM;
      if (begun !== shown || atMs - begun.atMs < (isWrong ? AGE_MS.least : AGE_MS.most)) return;
    }
    // Pixels keep their places on the land, or it would shimmer.
    const snap = (atM: number) => (Math.round((atM / sideM) * this.sidePx) * sideM) / this.sidePx;
    this.begun = { landscape, version, atMs, x: snap(x), z: snap(z), sideM };
    budget.add(URGENCY.textures, this.paint(client, this.begun));
  }

  /** The pen's units are metres from `middleM`. */
  draw(pen: CanvasRenderingContext2D, middleM: Vec3): void {
    if (!this.shown) return;
    const { x, z, sideM } = this.shown;
    pen.drawImage(
      this.papers[0],
      x - middleM.x - sideM / 2,
      z - middleM.z - sideM / 2,
      sideM,
      sideM,
    );
  }

  private *paint(client: Client, painting: Painting) {
    const aboveM = new Float32Array(this.sidePx).fill(NO_GROUND_M);
    for (let row = 0; row < this.sidePx; row++) {
      this.paintRow(painting, row, aboveM);
      yield;
    }
    const pen = this.papers[1].getContext("2d");
    pen?.putImageData(this.pixels, 0, 0);
    if (pen) yield* drawLandmarks(pen, client, painting);
    this.papers.reverse();
    this.shown = painting;
  }

  /** `aboveM` has the heights of the row before, and is left with this one's. */
  private paintRow({ landscape, x, z, sideM }: Painting, row: number, aboveM: Float32Array): void {
    const { sidePx } = this;
    const { data } = this.pixels;
    const pixelM = sideM / sidePx;
    const placeM = (middleM: number, at: number) => middleM - sideM / 2 + (at + 0.5) * pixelM;
    const colour = new Color();
    let leftM = NO_GROUND_M;
    for (let column = 0; column < sidePx; column++) {
      const heightM = landscape.chart(placeM(x, column), placeM(z, row), colour);
      const depthM = landscape.waterM - heightM;
      if (depthM > 0) {
        colour.lerpColors(WATER.shallow, WATER.deep, Math.min(depthM / WATER.deepM, 1));
      } else if (Math.min(leftM, aboveM[column]) > NO_GROUND_M) {
        const rise = (2 * heightM - leftM - aboveM[column]) / pixelM;
        colour.multiplyScalar(1 + MathUtils.clamp(rise, -0.6, 0.7));
      }
      const at = (row * sidePx + column) * 4;
      data[at] = 255 * Math.sqrt(colour.r);
      data[at + 1] = 255 * Math.sqrt(colour.g);
      data[at + 2] = 255 * Math.sqrt(colour.b);
      data[at + 3] = heightM === NO_GROUND_M ? 0 : 255;
      leftM = aboveM[column] = heightM;
    }
  }
}
