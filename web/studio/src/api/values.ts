// The values and failures that any of the Studio's routes may carry.

/** A 64-bit number in decimal, which never passes through a JavaScript number. */
export type Id = string;
/** x, y and z in metres, with y up. */
export type Point = readonly [number, number, number];
/** The least x and z, and then the greatest. */
export type Bounds = readonly [number, number, number, number];
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Nothing = Record<string, never>;

/** Something wrong with a file of the world. Lines count from 1. */
export interface Problem {
  cause: string;
  /** Its path in the world's folder. */
  file: string;
  line: number | null;
  help: string | null;
}

/** The body of every answer whose status is not 200. */
export interface Failure {
  error: string;
  /** With the status 422: why an edit was not saved. */
  problems?: Problem[];
}

/**
 * A field's value, as it is saved: a boolean, a number, text, a list, `{ entity: Id | null }`,
 * `{ vector: Point }`, `{ map: [key, value][] }` or `{ record: { name: value } }`.
 */
export type Value = Json;

/** What a field may hold. */
export type Kind =
  | { type: "bool" | "entity" | "position" }
  | { type: "int"; min: number; max: number }
  | { type: "number" | "vector"; min: number; max: number; step: number }
  | { type: "enum"; options: string[] }
  | { type: "text"; max_bytes: number }
  | { type: "list"; of: Kind; max: number }
  | { type: "map"; key: Kind; value: Kind; max: number }
  | { type: "record"; fields: (Kind & { name: string })[] };
