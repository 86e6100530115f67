// Reads what a world says of its land and its assets.
import type { AssetInfo, GroundTexture, LandInfo, ObjectKind } from "../land/api.js";
import { MAX_U16 } from "./bits.js";
import * as json from "./json.js";
import { readCollider } from "./look.js";

const MAX_SAMPLES = 1025;

/** The name and the length of some bytes that are fetched over HTTP. */
export interface Blob {
  readonly hash: string;
  readonly bytes: number;
}

export interface Listing extends AssetInfo {
  readonly collider?: Blob;
}

export function readBlob(value: unknown): Blob {
  const blob = json.object(value);
  const hash = json.text(blob.hash);
  return /^[\da-f]{32}$/.test(hash) ? { hash, bytes: json.whole(blob.bytes) } : json.wrong();
}

export function readListing(value: unknown): Listing {
  const { colour, collider } = json.object(value);
  return {
    ...readBlob(value),
    colour: json.optional(colour, json.text),
    collider: json.optional(collider, readBlob),
  };
}

export function readLand(value: unknown): LandInfo {
  const land = json.object(value);
  const kinds = [...json.map(land.objects ?? {}, readObjectKind)];
  const tileM = json.real(land.tile_m);
  return {
    tileM: tileM > 0 ? tileM : json.wrong(),
    samples: json.whole(land.samples, 2, MAX_SAMPLES),
    horizonM: json.real(land.horizon_m),
    waterM: json.optional(land.water_m, json.real),
    textures: json.list(land.textures, readTexture),
    objects: new Map(kinds.map(([kind, of]) => [json.whole(Number(kind), 1, MAX_U16), of])),
  };
}

function readTexture(value: unknown): GroundTexture {
  const texture = json.object(value);
  return {
    name: json.text(texture.name),
    colour: json.text(texture.colour),
    image: json.optional(texture.image, json.text),
    sizeM: json.real(texture.size_m),
  };
}

function readObjectKind(value: unknown): ObjectKind {
  const kind = json.object(value);
  return {
    name: json.text(kind.name),
    model: json.optional(kind.model, json.text),
    scale: json.real(kind.scale ?? 1),
    prefab: json.optional(kind.prefab, json.text),
    collider: json.optional(kind.collider, readCollider),
    rangeM: json.real(kind.range_m),
  };
}
