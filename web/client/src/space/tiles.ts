// The tiles of endless land that are loaded: their ground, and the objects that stand on it.
import type { LandInfo, Pair } from "../land/api.js";
import { POSITION_STEPS_PER_M } from "../wire/motion.js";
import { MAX_DISTANCE_M } from "../wire/position.js";
import { type Bounds, grown, inGrid } from "./bounds.js";
import { Solid } from "./solid.js";
import { placeIn } from "./squares.js";
import { type Ground, Triangles } from "./terrain.js";
import { clamp, levelLength, type Vec3 } from "./vector.js";

const YAW_BITS = 0xfc00;

/** What collides of a tile. Heights are 64ths of a metre, which 32-bit floats hold exactly. */
export interface Plot {
  readonly at: Pair;
  readonly heightsM: Float32Array;
  /** The most by which two neighbouring samples differ. */
  readonly riseM: number;
  /** Each is a kind in 16 bits, a yaw in 6, and a pitch and a roll in 5. */
  readonly pixels: Uint32Array | undefined;
}

/** Where no tile is loaded, the ground is at zero. */
export class Tiles implements Ground {
  readonly cornerM = [-MAX_DISTANCE_M, -MAX_DISTANCE_M] as const;
  readonly farCornerM = [MAX_DISTANCE_M, MAX_DISTANCE_M] as const;
  private readonly loaded = new Map<number, Plot>();
  private readonly triangles = new Triangles();
  /** No object's collider reaches farther from its middle. */
  private widestM = 0;

  constructor(public info: LandInfo) {
    this.adopt(info);
  }

  get steepest(): number {
    let riseM = 0;
    for (const plot of this.loaded.values()) riseM = Math.max(riseM, plot.riseM);
    return this.loaded.size > 0 ? (1.5 * riseM) / this.spacingM : 1;
  }

  private get spacingM(): number {
    return this.info.tileM / (this.info.samples - 1);
  }

  /** Those that are loaded must be of its size. */
  adopt(info: LandInfo): void {
    this.info = info;
    this.widestM = 0;
    for (const { collider } of info.objects.values()) {
      const reachM = collider ? levelLength(collider.size[0], collider.size[2]) / 2 : 0;
      this.widestM = Math.max(this.widestM, reachM);
    }
  }

  set([x, z]: Pair, plot: Plot | undefined): void {
    if (plot) this.loaded.set(placeIn(x, z), plot);
    else this.loaded.delete(placeIn(x, z));
  }

  covers(bounds: Bounds): boolean {
    const [left, top, right, bottom] = inGrid(bounds, this.info.tileM);
    for (let z = top; z <= bottom; z++) {
      for (let x = left; x <= right; x++) if (!this.loaded.has(placeIn(x, z))) return false;
    }
    return true;
  }

  containing(x: number, z: number): Plot | undefined {
    const { tileM } = this.info;
    return this.loaded.get(placeIn(Math.floor(x / tileM), Math.floor(z / tileM)));
  }

  heightM(x: number, z: number): number {
    const plot = this.containing(x, z);
    return plot ? this.heightInM(plot, x, z) : 0;
  }

  slope(x: number, z: number): [number, number] {
    const plot = this.containing(x, z);
    if (!plot) return [0, 0];
    this.heightInM(plot, x, z);
    return [this.triangles.riseX / this.spacingM, this.triangles.riseZ / this.spacingM];
  }

  /** Where a pixel's object stands. It is on the grid of a motion, as an entity there would be. */
  spot(plot: Plot, index: number): Vec3 {
    const { tileM, samples } = this.info;
    const along = (tile: number, cell: number, bits: number) => {
      const offset = 0.15 + (0.7 * (bits & 255)) / 255;
      const metres = tile * tileM + (cell + offset) * (tileM / samples);
      return Math.floor(metres * POSITION_STEPS_PER_M + 0.5) / POSITION_STEPS_PER_M;
    };
    const hash = scatter(plot.at, index);
    const x = along(plot.at[0], index % samples, hash);
    const z = along(plot.at[1], Math.floor(index / samples), hash >>> 8);
    return { x, y: this.heightInM(plot, x, z), z };
  }

  /** Adds the objects' colliders that may reach into some bounds, by tile and then by pixel. */
  addSolids(bounds: Bounds, solids: Solid[]): void {
    const reach = grown(bounds, this.widestM);
    const [left, top, right, bottom] = inGrid(reach, this.info.tileM);
    for (let z = top; z <= bottom; z++) {
      for (let x = left; x <= right; x++) {
        const plot = this.loaded.get(placeIn(x, z));
        if (plot?.pixels) this.addSolidsOf(plot, plot.pixels, reach, solids);
      }
    }
  }

  private addSolidsOf(plot: Plot, pixels: Uint32Array, reach: Bounds, solids: Solid[]): void {
    const { tileM, samples, objects } = this.info;
    const [left, top, right, bottom] = reach.map(
      (metres, side) =>
        clamp((metres - plot.at[side % 2] * tileM) / (tileM / samples), 0, samples - 1) | 0,
    );
    for (let row = top; row <= bottom; row++) {
      for (let index = row * samples + left; index <= row * samples + right; index++) {
        const pixel = pixels[index];
        const collider = pixel !== 0 && objects.get(pixel >>> 16)?.collider;
        if (!collider) continue;
        solids.push(new Solid(collider, this.spot(plot, index), pixel & YAW_BITS, undefined));
      }
    }
  }

  private heightInM({ at, heightsM }: Plot, x: number, z: number): number {
    const { tileM, samples } = this.info;
    const across = (x - at[0] * tileM) / this.spacingM;
    const down = (z - at[1] * tileM) / this.spacingM;
    return this.triangles.find(heightsM, samples, samples, across, down);
  }
}

export function steepestRiseM(heightsM: Float32Array, samples: number): number {
  let riseM = 0;
  for (let at = 0; at < heightsM.length; at++) {
    if (at % samples > 0) riseM = Math.max(riseM, Math.abs(heightsM[at] - heightsM[at - 1]));
    if (at >= samples) riseM = Math.max(riseM, Math.abs(heightsM[at] - heightsM[at - samples]));
  }
  return riseM;
}

/** Its two lowest bytes say where in its cell an object stands. */
function scatter(tile: Pair, index: number): number {
  const mixed =
    Math.imul(tile[0], 0x9e37_79b1) ^
    Math.imul(tile[1], 0x85eb_ca77) ^
    Math.imul(index, 0xc2b2_ae3d);
  const hash = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b_3c6d);
  return hash ^ (hash >>> 13);
}
