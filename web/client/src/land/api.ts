// What a game sees of the streamed world: tiles, zones, regions and assets.
import type { Form, Piece, Triple } from "../declarations.js";

/** x and z. */
export type Pair = readonly [number, number];

/**
 * What the server has put near the avatar. Zones and regions are in every world; tiles are only in
 * an endless one. Changes come a few at a time, so that no frame is held up.
 */
export interface Land {
  /** Absent in a bounded world. A reload replaces it. */
  readonly info: LandInfo | undefined;
  /** Those whose heights have loaded, of both levels, by {@link Tile.key}. */
  readonly tiles: ReadonlyMap<string, Tile>;
  /** Those whose documents have loaded, by name. */
  readonly zones: ReadonlyMap<string, Zone>;
  readonly regions: readonly Region[];
  /** False while the avatar waits for the ground or for a zone. It can then turn, but not move. */
  readonly isReady: boolean;
  readonly stats: ContentStats;
  /** The tile of this level whose {@link Tile.at} is x and z. */
  tile(level: TileLevel, x: number, z: number): Tile | undefined;
  /** The ground's height, in a bounded world too. Nothing where no tile of level 0 has loaded. */
  heightM(x: number, z: number): number | undefined;
  /** All that is wanted and has not loaded, the most urgent first. */
  pending(): PendingContent[];
  /**
   * A tile came, took the place of one with its key, got its blend or was edited; or it went. Each
   * of these returns a function that stops the calls.
   */
  on(event: "tile" | "dropTile", f: (tile: Tile) => void): () => void;
  /** A zone came or took the place of one with its name; or it went. */
  on(event: "zone" | "dropZone", f: (zone: Zone) => void): () => void;
  /** {@link Land.regions} changed. */
  on(event: "regions", f: () => void): () => void;
}

export interface LandInfo {
  /** The side of a tile of level 0. */
  readonly tileM: number;
  /** Along each side of a tile of level 0. */
  readonly samples: number;
  readonly horizonM: number;
  /** The height of the sea, if there is one. */
  readonly waterM?: number;
  /** One to four, which a blend's red, green, blue and alpha weigh. */
  readonly textures: readonly GroundTexture[];
  readonly objects: ReadonlyMap<number, ObjectKind>;
}

export interface GroundTexture {
  readonly name: string;
  readonly colour: string;
  /** An asset's path. */
  readonly image?: string;
  /** The side of one repeat of the image. */
  readonly sizeM: number;
}

/** It is drawn as its model, or else as its prefab's look. */
export interface ObjectKind {
  readonly name: string;
  /** An asset's path. */
  readonly model?: string;
  readonly scale: number;
  readonly prefab?: string;
  readonly collider?: { readonly shape: Form; readonly size: Triple };
  /** How far away it is drawn. */
  readonly rangeM: number;
}

/** Level 0 is walked on. A tile of level 1 covers 8 × 8 of those, and is only for drawing. */
export type TileLevel = 0 | 1;

/** A square of land. Neighbours share the samples of their edge. Edits change its arrays in place. */
export interface Tile {
  /** `level/x/z` */
  readonly key: string;
  readonly level: TileLevel;
  /** Counted in tiles of its level. */
  readonly at: Pair;
  /** Its least x and z. */
  readonly cornerM: Pair;
  readonly sideM: number;
  /** Along each side. */
  readonly samples: number;
  readonly spacingM: number;
  /**
   * Row after row: x grows along a row, and z from one row to the next. A square's diagonal joins
   * its least corner to its greatest.
   */
  readonly heightsM: Float32Array;
  /** Four weights for each sample, of any sum. It loads after the heights. */
  readonly blend: Uint8Array | undefined;
  /**
   * Each grows when that part changes, and is never used again, even by another tile. Objects
   * change with the ground that they stand on, and with their kinds.
   */
  readonly versions: { readonly heights: number; readonly blend: number; readonly objects: number };
  /** Those of known kinds. The list is made once for each version. */
  objects(): readonly LandObject[];
}

/** A tree or a rock, by the middle of its base. */
export interface LandObject {
  /** A key of {@link LandInfo.objects}. */
  readonly kind: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** These three are in radians: about y, x and z. */
  readonly yaw: number;
  readonly pitch: number;
  readonly roll: number;
}

export interface Zone extends ZoneContent {
  readonly name: string;
  /** The least x and z, then the greatest. */
  readonly boundsM: readonly [number, number, number, number];
  /** A coarse stand-in for a distant zone: only boxes, and nothing collides. */
  readonly isFar: boolean;
}

/** Every `at` is in the world's coordinates, and every `file` and `image` is an asset's path. */
export interface ZoneContent {
  readonly pieces: readonly Piece[];
  readonly models: readonly ZoneModel[];
  readonly lights: readonly ZoneLight[];
  readonly sounds: readonly ZoneSound[];
  readonly floors: readonly ZoneFloor[];
}

export interface ZoneModel {
  readonly file: string;
  readonly at: Triple;
  /** In radians. */
  readonly yaw: number;
  readonly scale: number;
  readonly solid: boolean;
}

export interface ZoneLight {
  readonly at: Triple;
  readonly colour: string;
  readonly rangeM: number;
  readonly intensity: number;
}

/** It loops. */
export interface ZoneSound {
  readonly file: string;
  readonly at: Triple;
  readonly rangeM: number;
}

/** A flat picture of pixel art, whose top left corner is at `at`: its least x and z. */
export interface ZoneFloor {
  readonly image: string;
  readonly at: Triple;
  readonly sizeM: Pair;
}

export interface Region {
  readonly name: string;
  readonly at: Pair;
  readonly radiusM: number;
  readonly zones: readonly string[];
  readonly isLoaded: boolean;
}

export interface PendingContent {
  readonly kind: "ground" | "zone" | "blend" | "far" | "model" | "small" | "large";
  /** A tile's key, a zone's name or an asset's path. */
  readonly name: string;
  readonly bytes: number;
}

/** Of tiles, zones and assets together. */
export interface ContentStats {
  readonly bytesDownloaded: number;
  readonly bytesFromCache: number;
  /** In memory now, as decoded. */
  readonly bytesHeld: number;
}

/** The world's models, images and sounds, by paths such as `models/fox.gltf`. */
export interface Assets {
  /** All that the world has. A reload replaces it. */
  readonly listed: ReadonlyMap<string, AssetInfo>;
  /**
   * Starts loading an asset, and keeps its bytes until every hold on it is released. Within each
   * kind of content, what is nearest loads first.
   */
  acquire(path: string, distanceM?: number): AssetHold;
  /** A reload added this path, removed it or changed its hash. Holds on it then load anew. */
  on(event: "change", f: (path: string) => void): () => void;
}

export interface AssetInfo {
  readonly hash: string;
  readonly bytes: number;
  /** The mean colour of an image or a model, to draw with until it has loaded. */
  readonly colour?: string;
}

export interface AssetHold {
  /** From the player to what needs it. A large image or sound loads only within 150 m. */
  distanceM: number;
  /**
   * The asset as it is now, for as many tries as that takes. It gives nothing if the world has no
   * such asset, or if the hold is released first.
   */
  load(): Promise<Asset | undefined>;
  release(): void;
}

/** A model is a GLB whose images' `uri`s are the paths of other assets. */
export interface Asset {
  readonly hash: string;
  /** Shared by every hold, so copy them for anything that takes them, as `decodeAudioData` does. */
  readonly bytes: Uint8Array<ArrayBuffer>;
}
