// Reads the Stream message, by which a server says what a client should hold, and zones' documents.
import type { TileLevel, Pair, Region, Zone, ZoneContent } from "../land/api.js";
import { MAX_U32 } from "./bits.js";
import * as json from "./json.js";
import { type Blob, readBlob } from "./land.js";
import { readPiece } from "./look.js";

export const HEIGHT_STEPS_PER_M = 64;

const ZONE_FORMAT = 1;
const MAX_I32 = 2 ** 31 - 1;

export interface TilePlace {
  readonly level: TileLevel;
  readonly at: Pair;
}

export interface TileNotice extends TilePlace {
  /** In 64ths of a metre. */
  readonly base: number;
  readonly height: Blob;
  readonly blend: Blob;
  readonly objects?: Blob;
}

/** Each list has a pixel's index, then its value, and so on. */
export interface Edits {
  readonly at: Pair;
  readonly heights: readonly number[];
  readonly blends: readonly number[];
  readonly objects: readonly number[];
}

export interface ZoneNotice extends Pick<Zone, "name" | "boundsM" | "isFar"> {
  readonly blob: Blob;
}

export type Notice =
  | { kind: "afresh" }
  | { kind: "tile"; tile: TileNotice }
  | { kind: "edits"; edits: Edits }
  | { kind: "dropTile"; place: TilePlace }
  | { kind: "zone"; zone: ZoneNotice }
  | { kind: "dropZone"; name: string }
  | { kind: "regions"; regions: Region[] };

/** Gives nothing for a key that a later version added. */
export function readNotice(value: unknown): Notice | undefined {
  const { afresh, tile, edits, drop_tile, zone, drop_zone, regions } = json.object(value);
  if (afresh !== undefined) return { kind: "afresh" };
  if (tile !== undefined) return { kind: "tile", tile: readTile(tile) };
  if (edits !== undefined) return { kind: "edits", edits: readEdits(edits) };
  if (drop_tile !== undefined) return { kind: "dropTile", place: readPlace(drop_tile) };
  if (zone !== undefined) return { kind: "zone", zone: readZone(zone) };
  if (drop_zone !== undefined) return { kind: "dropZone", name: json.text(drop_zone) };
  if (regions !== undefined) return { kind: "regions", regions: json.list(regions, readRegion) };
  return undefined;
}

export function readZoneContent(value: unknown): ZoneContent {
  const zone = json.object(value);
  if (zone.format !== ZONE_FORMAT)
    throw new Error("the zone is in a format unknown to this client");
  const each = <T>(items: unknown, read: (item: json.JsonObject) => T) =>
    json.list(items ?? [], (item) => read(json.object(item)));
  return {
    pieces: each(zone.pieces, readPiece),
    models: each(zone.models, (model) => ({
      file: json.text(model.file),
      at: json.triple(model.at),
      yaw: json.real(model.yaw ?? 0),
      scale: json.real(model.scale ?? 1),
      solid: json.flag(model.solid),
    })),
    lights: each(zone.lights, (light) => ({
      at: json.triple(light.at),
      colour: json.text(light.colour),
      rangeM: json.real(light.range_m),
      intensity: json.real(light.intensity),
    })),
    sounds: each(zone.sounds, (sound) => ({
      file: json.text(sound.file),
      at: json.triple(sound.at),
      rangeM: json.real(sound.range_m),
    })),
    floors: each(zone.floors, (floor) => ({
      image: json.text(floor.image),
      at: json.triple(floor.at),
      sizeM: readPair(floor.size_m, json.real),
    })),
  };
}

function readPlace(value: unknown): TilePlace {
  const { level, at } = json.object(value);
  return { level: json.whole(level, 0, 1) as TileLevel, at: readPair(at, readInteger) };
}

export function readTile(value: unknown): TileNotice {
  const tile = json.object(value);
  return {
    ...readPlace(tile),
    base: readInteger(tile.base),
    height: readBlob(tile.height),
    blend: readBlob(tile.blend),
    objects: json.optional(tile.objects, readBlob),
  };
}

function readEdits(value: unknown): Edits {
  const edits = json.object(value);
  const pixels = (list: unknown) => {
    const numbers = json.list(list ?? [], (number) => json.whole(number, -MAX_I32 - 1, MAX_U32));
    return numbers.length % 2 === 0 ? numbers : json.wrong();
  };
  return {
    at: readPair(edits.at, readInteger),
    heights: pixels(edits.heights),
    blends: pixels(edits.blends),
    objects: pixels(edits.objects),
  };
}

export function readZone(value: unknown): ZoneNotice {
  const zone = json.object(value);
  const bounds = json.list(zone.bounds, json.real);
  return {
    name: json.text(zone.name),
    blob: readBlob(zone.blob),
    boundsM: bounds.length === 4 ? [bounds[0], bounds[1], bounds[2], bounds[3]] : json.wrong(),
    isFar: json.flag(zone.is_far),
  };
}

function readRegion(value: unknown): Region {
  const region = json.object(value);
  return {
    name: json.text(region.name),
    at: readPair(region.at, json.real),
    radiusM: json.real(region.radius_m),
    zones: json.list(region.zones ?? [], json.text),
    isLoaded: json.flag(region.is_loaded),
  };
}

function readPair(value: unknown, read: (value: unknown) => number): Pair {
  const parts = json.list(value, read);
  return parts.length === 2 ? [parts[0], parts[1]] : json.wrong();
}

function readInteger(value: unknown): number {
  return json.whole(value, -MAX_I32 - 1, MAX_I32);
}
