// What the server says of the land, and how it is edited.
import type { Json } from "./values.js";

/** A tile's three PNGs, as in the protocol's `tile` message. They are at `/content/HASH`. */
export type TileFiles = Json;
/** As in the protocol's `zone` message. */
export type ZoneFile = Json;

export interface Template {
  name: string;
  shape: string;
  /** Lying at 0, 0. */
  tile: TileFiles;
}

/**
 * Changes to the land. Heights and blends are added to what is there, so two editors' strokes both count.
 *
 * A sample is counted from the world's origin: that at column c of the tile at t is `t × (samples − 1) + c`.
 * The server writes one on an edge into each tile that has it.
 */
export interface Stroke {
  /** It is to this template, whose edges cannot change. */
  template?: string;
  /** For the log, such as "raised" or "undid a stroke on". At most 40 characters. */
  verb: string;
  /** A sample's x and z, and then the 64ths of a metre to add, over and over. */
  heights: number[];
  /** A sample's x and z, and then what to add to each of the four weights, over and over. */
  blends: number[];
  /**
   * A tile's x and z, a pixel's index, the value that it had and its new one, over and over. Values are
   * the 32 bits of objects.png, or zero. A pixel that no longer has the old value is left as it is.
   */
  objects: number[];
}

export interface Applied {
  /** Takes back just what this did. What comes of applying that does it again. */
  undo: Stroke;
  /** How many objects were left, as someone else had changed them. */
  conflicts: number;
  files: string[];
}
