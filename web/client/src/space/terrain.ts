// The ground: a grid of 16-bit heights, two triangles to a square.
import type { Terrain } from "../api.js";
import { MAX_DISTANCE_M } from "../wire/position.js";
import { clamp, levelLength } from "./vector.js";

/** "THRT", read as a little-endian number. */
const MAGIC = 0x5452_4854;
const FORMAT_VERSION = 1;
const HEADER_BYTES = 56;
const MAX_HEIGHT_M = 65_000;

/** One grid of heights, or endless tiles. */
export interface Ground {
  /** The least x and z of the world. */
  readonly cornerM: readonly [number, number];
  readonly farCornerM: readonly [number, number];
  /** No slope is steeper than this, as rise over run. */
  readonly steepest: number;
  heightM(x: number, z: number): number;
  /** The rise over run along x and along z. */
  slope(x: number, z: number): [number, number];
}

/** Keeps the rise across the last triangle found, so that finding one allocates nothing. */
export class Triangles {
  riseX = 0;
  riseZ = 0;

  /** Takes a point in squares from the first sample, and gives its height in samples' units. */
  find(samples: ArrayLike<number>, columns: number, rows: number, x: number, z: number): number {
    const across = clamp(x, 0, columns - 1);
    const down = clamp(z, 0, rows - 1);
    const column = Math.min(across | 0, columns - 2);
    const row = Math.min(down | 0, rows - 2);
    const u = across - column;
    const v = down - row;
    // The diagonal joins the square's least corner to its greatest.
    const at = row * columns + column;
    const first = samples[at];
    const last = samples[at + columns + 1];
    this.riseX = u >= v ? samples[at + 1] - first : last - samples[at + columns];
    this.riseZ = last - first - this.riseX;
    return first + this.riseX * u + this.riseZ * v;
  }
}

/** Its edges are the edges of the world. */
export class Heightfield implements Terrain, Ground {
  readonly columns: number;
  readonly rows: number;
  readonly cornerM: readonly [number, number];
  /** The greatest x and z. */
  readonly farCornerM: readonly [number, number];
  readonly spacingM: number;
  readonly baseM: number;
  readonly stepM: number;
  readonly samples: Uint16Array;
  private steepestFound: number | undefined;
  private readonly triangles = new Triangles();

  /** The hash is taken on trust: a page on plain HTTP has no `crypto.subtle` to check it with. */
  constructor(
    bytes: Uint8Array,
    readonly hash: string,
  ) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const whole = (index: number) => view.getUint32(4 * index, true);
    const real = (index: number) => view.getFloat64(8 * index, true);
    const count = (bytes.length - HEADER_BYTES) / 2;
    if (count < 0 || count % 1 !== 0 || whole(0) !== MAGIC) refuse("is not in Throng's format");
    if (whole(1) !== FORMAT_VERSION) refuse("is in a newer format than this client reads");
    this.columns = whole(2);
    this.rows = whole(3);
    this.cornerM = [real(2), real(3)];
    this.spacingM = real(4);
    this.baseM = real(5);
    this.stepM = real(6);
    this.farCornerM = [
      this.cornerM[0] + (this.columns - 1) * this.spacingM,
      this.cornerM[1] + (this.rows - 1) * this.spacingM,
    ];
    this.samples = new Uint16Array(count);
    for (let at = 0; at < count; at++) {
      this.samples[at] = view.getUint16(HEADER_BYTES + 2 * at, true);
    }
    this.check();
  }

  get steepest(): number {
    return (this.steepestFound ??= this.findSteepest());
  }

  /** The height of the ground. Beyond an edge it is the height at that edge. */
  heightM(x: number, z: number): number {
    return this.baseM + this.findTriangle(x, z) * this.stepM;
  }

  slope(x: number, z: number): [number, number] {
    this.findTriangle(x, z);
    const { riseX, riseZ } = this.triangles;
    return [(riseX * this.stepM) / this.spacingM, (riseZ * this.stepM) / this.spacingM];
  }

  private findTriangle(x: number, z: number): number {
    const across = (x - this.cornerM[0]) / this.spacingM;
    const down = (z - this.cornerM[1]) / this.spacingM;
    return this.triangles.find(this.samples, this.columns, this.rows, across, down);
  }

  private findSteepest(): number {
    const { columns, samples, stepM, spacingM } = this;
    let riseX = 0;
    let riseZ = 0;
    for (let at = 0; at < samples.length; at++) {
      if (at % columns > 0) riseX = Math.max(riseX, Math.abs(samples[at] - samples[at - 1]));
      if (at >= columns) riseZ = Math.max(riseZ, Math.abs(samples[at] - samples[at - columns]));
    }
    return levelLength((riseX * stepM) / spacingM, (riseZ * stepM) / spacingM);
  }

  private check(): void {
    if (this.columns < 2 || this.rows < 2 || this.samples.length !== this.columns * this.rows) {
      refuse("needs at least 2 × 2 samples, as many as its grid says");
    }
    const edges = [...this.cornerM, ...this.farCornerM];
    if (!(this.spacingM > 0 && edges.every((edge) => Math.abs(edge) <= MAX_DISTANCE_M))) {
      refuse("must have a size, and lie within 16,000 km of the origin");
    }
    const heights = [this.baseM, this.baseM + this.stepM * 0xffff];
    if (!(this.stepM >= 0 && heights.every((height) => Math.abs(height) <= MAX_HEIGHT_M))) {
      refuse("must lie within 65 km of height zero");
    }
  }
}

function refuse(problem: string): never {
  throw new Error(`the terrain ${problem}`);
}
