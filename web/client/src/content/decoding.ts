// Turns a blob's bytes into what a session holds, in a shape that leaves a worker cheaply.
import type { ZoneContent } from "../land/api.js";
import { type Mesh, readMesh } from "../space/mesh.js";
import { steepestRiseM } from "../space/tiles.js";
import * as json from "../wire/json.js";
import { HEIGHT_STEPS_PER_M, readZoneContent } from "../wire/streamed.js";
import { decodePng, GREY_16, RGBA_8 } from "./png.js";

const ITEMS_PER_BATCH = 50;

type Bytes = Uint8Array<ArrayBuffer>;

export type Form =
  | { readonly as: "bytes" }
  | { readonly as: "mesh" }
  | { readonly as: "zone" }
  | { readonly as: "blend"; readonly samples: number }
  | { readonly as: "objects"; readonly samples: number }
  | HeightsForm;

/** A sample stands for `base + sample * step` 64ths of a metre. */
interface HeightsForm {
  readonly as: "heights";
  readonly samples: number;
  readonly base: number;
  readonly step: number;
}

/** Some items of one of a zone's lists, as JSON. To copy a whole zone in would hold up a frame. */
export type Batch = readonly [list: keyof ZoneContent, items: string];

interface Results {
  bytes: Bytes;
  mesh: Mesh;
  zone: Batch[];
  blend: Bytes;
  objects: Uint32Array;
  heights: { readonly heightsM: Float32Array; readonly riseM: number };
}

export type Decoded<F extends Form = Form> = Results[F["as"]];

export function decode<F extends Form>(bytes: Bytes, form: F): Promise<Decoded<F>>;
export async function decode(bytes: Bytes, form: Form): Promise<Decoded> {
  switch (form.as) {
    case "bytes":
      return bytes;
    case "mesh":
      return readMesh(bytes);
    case "zone":
      return inBatches(readZoneContent(json.parse(bytes)));
    case "blend":
      return decodePng(bytes, form.samples, RGBA_8);
    case "objects":
      return toWords(await decodePng(bytes, form.samples, RGBA_8));
    case "heights":
      return toHeights(await decodePng(bytes, form.samples, GREY_16), form);
  }
}

export function buffersOf(value: Decoded): ArrayBufferLike[] {
  const parts: unknown[] = ArrayBuffer.isView(value) ? [value] : Object.values(value);
  return parts.filter(ArrayBuffer.isView).map(({ buffer }) => buffer);
}

function toWords(pixels: Bytes): Uint32Array {
  const view = new DataView(pixels.buffer);
  return new Uint32Array(pixels.length / 4).map((_, at) => view.getUint32(4 * at));
}

function toHeights(pixels: Bytes, { samples, base, step }: HeightsForm): Results["heights"] {
  const view = new DataView(pixels.buffer);
  const heightsM = new Float32Array(samples * samples).map(
    (_, at) => (base + step * view.getUint16(2 * at)) / HEIGHT_STEPS_PER_M,
  );
  return { heightsM, riseM: steepestRiseM(heightsM, samples) };
}

function inBatches(zone: ZoneContent): Batch[] {
  const batches: Batch[] = [];
  for (const list of Object.keys(zone) as (keyof ZoneContent)[]) {
    for (let at = 0; at < zone[list].length; at += ITEMS_PER_BATCH) {
      batches.push([list, JSON.stringify(zone[list].slice(at, at + ITEMS_PER_BATCH))]);
    }
  }
  return batches;
}
