// What the server says of the running world: its sims, entities, players and logs.
import type { Bounds, Id, Json, Kind, Point, Value } from "./values.js";

export interface Me {
  /** An account's name, or "the sign-in link". */
  name: string;
  role: "builder" | "admin";
}

export interface Region {
  name: string;
  at: [number, number];
  radius_m: number;
  zones: string[];
}

export interface World {
  /** As in the protocol's `World` and `Scenery` messages. */
  info: Json;
  scenery: Json;
  name: string;
  tick_rate: number;
  view_m: number;
  /** Where players start. A bounded world has nothing else. */
  home: Bounds;
  is_endless: boolean;
  regions: Region[];
  /** It changes with the land, the zones and the assets. */
  content: string;
  /** What telemetry calls this edition of the world. */
  version: string;
  is_cluster: boolean;
  /** Whether its clock can be paused, stepped and slowed. */
  has_clock: boolean;
  /** It runs from a pack, so nothing can be edited. */
  is_packed: boolean;
}

export interface Dot {
  id: Id;
  prefab: string;
  name: string | null;
  kind: "player" | "npc" | "other";
  at: Point;
  /** In radians: zero faces +z, π/2 faces +x. */
  yaw: number;
  sim: number;
  /** Zero is the open world. */
  instance: number;
}

export interface Sim {
  id: number;
  node: number;
  instance: number;
  /** That of an instance. */
  lobby: string | null;
  /** The share of each tick that it works for. */
  busy: number;
  players: number;
  entities: number;
  handoffs: number;
}

export interface Live {
  sims: Sim[];
  /** Players first, then NPCs, up to 4,000 of each sim. */
  dots: Dot[];
  /** How many more are within the bounds. */
  left_out: number;
  /** Those within the bounds, row by row. None if there are over 4,096. */
  sectors: {
    side_m: number;
    /** The first's place, counted in sectors. */
    first: [number, number];
    columns: number;
    owners: (number | null)[];
    entities: number[];
  } | null;
  /** Those of the last three seconds. */
  handoffs: { id: Id; from: number; to: number; at: Point; age_ms: number }[];
  /** The zones that are in memory. */
  zones: string[];
  /** The nodes that did not answer in time. */
  silent: number[];
}

export interface Component {
  name: string;
  audience: "everyone" | "team" | "owner" | "nobody";
  /** The engine's own are only shown. */
  is_editable: boolean;
  fields: { name: string; kind: Kind; value: Value }[];
}

export interface Entity extends Dot {
  velocity: Point;
  owner: Id | null;
  components: Component[];
  timers: { name: string; seconds: number }[];
  player: { role: string; guest: boolean; is_connected: boolean; view_m: number } | null;
  /** A walker's: what is left of its path, from where it is. */
  walk: { state: "idle" | "moving" | "arrived" | "blocked"; path: Point[] } | null;
  /** An NPC's: its plan's tasks, which of them it is at, and the facts that it planned by. */
  mind: { plan: string[]; step: number; facts: Record<string, string> } | null;
}

export interface Client {
  avatar: Id;
  name: string | null;
  node: number;
  transport: "quic" | "websocket";
  /** From a packet to its acknowledgement, which waits for the client's next input. */
  round_trip_ms: number | null;
  /** Of packets to it, from 0 to 1. */
  loss: number;
  bytes_per_s: number;
  budget_bytes_per_s: number;
  in_view: number;
  /** How many entities it is owed news of, as its budget binds. */
  backlog: number;
}

/** Bytes a second, largest first. Beside components there are `motion`, `entries`, `events` and `headers`. */
export interface Traffic {
  components: [name: string, bytes_per_s: number][];
  prefabs: [name: string, bytes_per_s: number][];
}

/** What one player is sent. Its traffic is counted from the first time that this is asked. */
export interface Sent extends Traffic {
  client: Client;
  entities: { id: Id; prefab: string; is_owed: boolean }[];
}

export interface LogLine {
  node: number;
  serial: number;
  time_ms: number;
  level: "error" | "warn" | "info" | "debug";
  /** A script's error has several lines, with places such as `scripts/main.luau:12`. */
  text: string;
}

export interface Change {
  time_ms: number;
  who: string;
  what: string;
}
