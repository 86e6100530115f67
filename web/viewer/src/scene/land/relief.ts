// The heights that are drawn: the world's terrain, and beyond its edge a coast down to a sea.
import type { Terrain, Vec3 } from "@throng/client";
import { MathUtils } from "three";
import type { Grounds } from "../camera.js";
import { gradientNoise } from "../noise.js";
import { heightOnM, type Sheet } from "./sheet.js";

/** A coarser terrain is subdivided, which changes no height and leaves room to shape a coast. */
const MIN_SQUARES = 192;
const COAST_SHARE_OF_SIDE = 0.2;

export class Relief implements Sheet, Grounds {
  readonly columns: number;
  readonly rows: number;
  readonly spacingM: number;
  /** The x and z of the first height, which lies out at sea. */
  readonly cornerM: readonly [number, number];
  /** The least x and z of the world itself. */
  readonly minM: readonly [number, number];
  readonly maxM: readonly [number, number];
  readonly sideM: number;
  readonly highestM: number;
  readonly seaLevelM: number;
  readonly seaDepthM: number;
  /** The sea's floor. Heights are from it, so that they are small enough for f32. */
  readonly baseM: number;
  readonly heightsM: Float32Array;
  readonly unseenM = 0;
  readonly middleM: Vec3;
  readonly farM: number;

  constructor(terrain: Terrain) {
    const squares = Math.max(terrain.columns, terrain.rows) - 1;
    const split = Math.max(MathUtils.ceilPowerOfTwo(MIN_SQUARES / squares), 1);
    const margin = Math.ceil(squares * split * COAST_SHARE_OF_SIDE);
    const [x, z] = terrain.cornerM;
    this.spacingM = terrain.spacingM / split;
    this.columns = (terrain.columns - 1) * split + 1 + 2 * margin;
    this.rows = (terrain.rows - 1) * split + 1 + 2 * margin;
    this.cornerM = [x - margin * this.spacingM, z - margin * this.spacingM];
    this.minM = [x, z];
    this.maxM = [
      x + (terrain.columns - 1) * terrain.spacingM,
      z + (terrain.rows - 1) * terrain.spacingM,
    ];
    this.sideM = squares * terrain.spacingM;

    const [lowestM, highestM] = heightRangeM(terrain);
    this.highestM = highestM;
    this.seaDepthM = MathUtils.clamp(this.sideM * 0.015, 1, 12);
    this.seaLevelM = lowestM - this.seaDepthM;
    this.baseM = this.seaLevelM - this.seaDepthM;
    this.heightsM = this.shape(terrain, margin);
    const [middleX, middleZ] = [(x + this.maxM[0]) / 2, (z + this.maxM[1]) / 2];
    this.middleM = { x: middleX, y: this.surfaceM(middleX, middleZ), z: middleZ };
    this.farM = this.sideM * 3 + 2_000;
  }

  /** The height of the land or the sea, whichever is on top. */
  surfaceM(x: number, z: number): number {
    return Math.max(heightOnM(this, x, z), this.seaLevelM);
  }

  private shape(terrain: Terrain, margin: number): Float32Array {
    const { columns, rows, cornerM, spacingM } = this;
    const noise = gradientNoise(64, 0);
    const heightsM = new Float32Array(columns * rows);
    for (let row = 0; row < rows; row++) {
      const outZ = Math.max(margin - row, row - (rows - 1 - margin), 0);
      for (let column = 0; column < columns; column++) {
        const outX = Math.max(margin - column, column - (columns - 1 - margin), 0);
        const out = Math.sqrt(outX * outX + outZ * outZ) / margin;
        if (out >= 1) continue;
        const share = out === 0 ? 1 : coast(out, column / margin, row / margin, noise);
        const heightM = terrain.heightM(
          cornerM[0] + column * spacingM,
          cornerM[1] + row * spacingM,
        );
        heightsM[row * columns + column] = (heightM - this.baseM) * share;
      }
    }
    return heightsM;
  }
}

/** The share of the edge's height that is left at `out`, which is 0 to 1 across the coast. */
function coast(out: number, x: number, z: number, noise: (x: number, z: number) => number): number {
  const bays = noise(x * 1.1, z * 1.1) * 0.6 + noise(x * 3.7, z * 3.7) * 0.22;
  const width = MathUtils.clamp(0.68 + bays, 0.25, 1);
  return 1 - MathUtils.smoothstep(out / width, 0, 1);
}

function heightRangeM({ samples, baseM, stepM }: Terrain): [number, number] {
  let [least, most] = [samples[0], samples[0]];
  for (let at = 1; at < samples.length; at++) {
    least = Math.min(least, samples[at]);
    most = Math.max(most, samples[at]);
  }
  return [baseM + least * stepM, baseM + most * stepM];
}
