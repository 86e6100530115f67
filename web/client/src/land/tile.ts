// One tile as a client holds it: its three pictures, and the edits on top of them.
import type { Decoded } from "../content/decoding.js";
import type { Bounds } from "../space/bounds.js";
import { type Plot, steepestRiseM, type Tiles } from "../space/tiles.js";
import { TAU } from "../space/yaw.js";
import { type Edits, HEIGHT_STEPS_PER_M, type TilePlace } from "../wire/streamed.js";
import type { LandObject, TileLevel, Pair, Tile } from "./api.js";

const FAR_TILES = 8;
const FAR_SAMPLES = 129;
const LEVEL_TILT = 16;
const TILT_STEP = Math.PI / 32;

type Part = keyof Tile["versions"];

let lastVersion = 0;

export function keyOf({ level, at }: TilePlace): string {
  return `${level}/${at[0]}/${at[1]}`;
}

/** One picture. Edits that come before it wait for it, and the first to change it keeps a copy. */
class Sheet<T extends Float32Array | Uint32Array | Uint8Array> {
  values: T | undefined;
  private unedited: T | undefined;
  private early: (readonly number[])[] = [];

  constructor(private readonly put: (values: T, index: number, value: number) => void) {}

  get bytes(): number {
    return (this.values?.byteLength ?? 0) + (this.unedited?.byteLength ?? 0);
  }

  /** This and the next two return whether edits changed the values. */
  load(values: T): boolean {
    this.values = values;
    const early = this.early.splice(0);
    for (const pixels of early) this.edit(pixels);
    return early.length > 0;
  }

  edit(pixels: readonly number[]): boolean {
    const { values } = this;
    if (pixels.length === 0) return false;
    if (!values) {
      this.early.push(pixels);
      return false;
    }
    this.unedited ??= values.slice() as T;
    for (let at = 0; at < pixels.length; at += 2) this.put(values, pixels[at], pixels[at + 1]);
    return true;
  }

  reset(): boolean {
    const { unedited } = this;
    if (unedited) this.values?.set(unedited);
    this.unedited = undefined;
    this.early = [];
    return unedited !== undefined;
  }
}

const NO_HEIGHTS = new Float32Array();

export class HeldTile implements Tile, Plot {
  readonly key: string;
  readonly level: TileLevel;
  readonly at: Pair;
  readonly cornerM: Pair;
  readonly sideM: number;
  readonly samples: number;
  readonly spacingM: number;
  readonly boundsM: Bounds;
  versions = { heights: ++lastVersion, blend: ++lastVersion, objects: ++lastVersion };
  riseM = 0;
  /** That of the tile that it replaces, which is drawn until its own has loaded. */
  oldBlend: Uint8Array | undefined;
  readonly #ground: Tiles;
  readonly #heights = new Sheet<Float32Array>((heightsM, index, steps) => {
    heightsM[index] = steps / HEIGHT_STEPS_PER_M;
  });
  readonly #blend = new Sheet<Uint8Array>((weights, index, rgba) => {
    for (let part = 0; part < 4; part++) weights[4 * index + part] = rgba >>> (24 - 8 * part);
  });
  readonly #pixels = new Sheet<Uint32Array>((pixels, index, pixel) => {
    pixels[index] = pixel;
  });
  #awaitsObjects: boolean;
  #objects: LandObject[] | undefined;

  constructor(place: TilePlace, hasObjects: boolean, ground: Tiles) {
    const { tileM, samples } = ground.info;
    this.key = keyOf(place);
    this.level = place.level;
    this.at = place.at;
    this.sideM = this.level === 0 ? tileM : tileM * FAR_TILES;
    this.samples = this.level === 0 ? samples : FAR_SAMPLES;
    this.spacingM = this.sideM / (this.samples - 1);
    const [x, z] = (this.cornerM = [this.at[0] * this.sideM, this.at[1] * this.sideM]);
    this.boundsM = [x, z, x + this.sideM, z + this.sideM];
    this.#ground = ground;
    this.#awaitsObjects = hasObjects;
  }

  get heightsM(): Float32Array {
    return this.#heights.values ?? NO_HEIGHTS;
  }

  get blend(): Uint8Array | undefined {
    return this.#blend.values ?? this.oldBlend;
  }

  get pixels(): Uint32Array | undefined {
    return this.#pixels.values;
  }

  /** All that collides has loaded. */
  get hasGround(): boolean {
    return this.#heights.values !== undefined && !this.#awaitsObjects;
  }

  get bytes(): number {
    return this.#heights.bytes + this.#blend.bytes + this.#pixels.bytes;
  }

  objects(): readonly LandObject[] {
    return (this.#objects ??= this.#listObjects());
  }

  loadHeights({ heightsM, riseM }: Extract<Decoded, { riseM: number }>): void {
    this.riseM = riseM;
    this.#note(this.#heights.load(heightsM), false, false);
  }

  loadBlend(weights: Uint8Array): void {
    this.#blend.load(weights);
    this.oldBlend = undefined;
    this.touch("blend");
  }

  loadObjects(pixels: Uint32Array): void {
    this.#pixels.load(pixels);
    this.#awaitsObjects = false;
  }

  /** This and the next return whether anything that has loaded changed. */
  edit({ heights, blends, objects }: Edits): boolean {
    if (objects.length > 0 && !this.pixels && !this.#awaitsObjects) {
      this.#pixels.load(new Uint32Array(this.samples * this.samples));
    }
    return this.#note(
      this.#heights.edit(heights),
      this.#blend.edit(blends),
      this.#pixels.edit(objects),
    );
  }

  resetEdits(): boolean {
    return this.#note(this.#heights.reset(), this.#blend.reset(), this.#pixels.reset());
  }

  touch(part: Part): void {
    this.versions = { ...this.versions, [part]: ++lastVersion };
    if (part === "objects") this.#objects = undefined;
  }

  #note(heights: boolean, blend: boolean, objects: boolean): boolean {
    if (heights) {
      this.riseM = steepestRiseM(this.heightsM, this.samples);
      this.touch("heights");
    }
    if (blend) this.touch("blend");
    if (heights || objects) this.touch("objects");
    return heights || blend || objects;
  }

  #listObjects(): LandObject[] {
    const { pixels = [] } = this;
    const objects = [];
    for (let index = 0; index < pixels.length; index++) {
      const pixel = pixels[index];
      const kind = pixel >>> 16;
      if (kind === 0 || !this.#ground.info.objects.has(kind)) continue;
      const { x, y, z } = this.#ground.spot(this, index);
      const yaw = (((pixel >> 10) & 63) / 64) * TAU;
      const pitch = (((pixel >> 5) & 31) - LEVEL_TILT) * TILT_STEP;
      objects.push({ kind, x, y, z, yaw, pitch, roll: ((pixel & 31) - LEVEL_TILT) * TILT_STEP });
    }
    return objects;
  }
}
