// What the server says of recordings and reports, and the form in which entities are given to be drawn.
import type { Id, Json, Point, Value } from "./values.js";
import type { Tick } from "./profile.js";

export interface Recording {
  /** Where the file is. */
  node: number;
  name: string;
  bytes: number;
  time_ms: number;
  sim: number;
  /** Set if a player made it with the report key. */
  report: { note: string; player: string; avatar: Id; at: Point } | null;
}

export interface Opened extends Recording {
  first_tick: number;
  last_tick: number;
  tick_rate: number;
  /** A report's. */
  profile: { systems: string[]; ticks: Tick[] } | null;
}

/** How things differ from the frame before. The first has everything. */
export interface Frame {
  tick: number;
  /** As in the protocol's `World` and `Scenery` messages: in the first, and after a reload. */
  world?: { info: Json; scenery: Json };
  /** Each takes a slot, which is free again once it has gone. `prefab` is an index in the schema. */
  came: { slot: number; id: Id; prefab: number; is_player: boolean; view_m: number }[];
  /** These go before the others come. */
  went: number[];
  /** A slot, x, y, z, yaw and pitch, over and over, in metres and radians. */
  poses: number[];
  /** A slot, a component's index in the schema, and its fields' values in order, or null once removed. */
  components: [slot: number, component: number, values: Value[] | null][];
}

/** Some ticks of a recording, as they come out of running it again. */
export interface Film {
  frames: Frame[];
  /** Set if they did not come out as they were recorded. */
  diverged: { tick: number; detail: string } | null;
}
