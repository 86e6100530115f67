// What the server says of the events that it has recorded.
import type { Bounds, Point } from "./values.js";

/** What is left out matches everything. */
export interface Filter {
  event?: string;
  from_ms?: number;
  until_ms?: number;
  /** `world` is the open world, and an instance has its lobby's name. */
  map?: string;
  version?: string;
}

export interface Facets {
  is_enabled: boolean;
  /** Each with how many there are, the most first. Versions have the newest first. */
  events: [string, number][];
  maps: [string, number][];
  versions: [string, number][];
  /** The first and the last time. */
  span_ms: [number, number] | null;
}

export interface Heat {
  /** As asked for, or else a square round the events that match. */
  bounds: Bounds;
  /** Cells along each side. */
  side: number;
  /** For each cell that has any, its index (row by row, from the least z) and then its count. */
  cells: number[];
  /** All that match, within the bounds or not. */
  events: number;
  /** With any event in that time, map and version. Past 4,096 it is an estimate, within about 2%. */
  sessions: number;
  /** The mean of the events' values, where they have any, as for `frame_time`. */
  mean: number | null;
}

export interface Row {
  name: string;
  attempts: number;
  finished: number;
  /** The median, of those that finished. */
  seconds: number | null;
  deaths: number;
  stuck: number;
  gave_up: number;
  /** The three squares of 16 m in which most gave up. For a quest, with the last step that most had taken. */
  places: { at: [number, number]; count: number; step: string | null }[];
}

export interface Tables {
  maps: Row[];
  quests: Row[];
  /** There were too many events, so only the newest were counted. */
  is_partial: boolean;
}

/** Where a player was in each of the eight seconds before a death, which is the last point. */
export interface Trail {
  time_ms: number;
  points: Point[];
}
