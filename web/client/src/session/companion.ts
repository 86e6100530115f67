// A way for a module to run beside a session, which knows nothing of what it is for.
import type { EntityId, Pose } from "../api.js";
import type { Play } from "./play.js";

export interface Companion {
  /** Inputs are sent this many ticks at a time, and so that much earlier. */
  readonly batchTicks: number;
  /** The avatar's prediction has moved on. */
  stepped(play: Play, now: number): void;
  /** May change where an entity is drawn. `pose` is the server's. */
  redraw(id: EntityId, drawnTick: number, pose: Pose): void;
}
