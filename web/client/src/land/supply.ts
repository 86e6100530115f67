// What tiles and zones draw on as they load.
import type { Wants } from "../content/wants.js";
import type { Chores } from "../session/chores.js";
import type { SessionEvent } from "../session/event.js";
import type { Bounds } from "../space/bounds.js";

export interface Supply {
  readonly wants: Wants;
  readonly chores: Chores;
  readonly events: SessionEvent[];
  /** How far a place is from the avatar, counting less ahead of it and more behind. */
  distanceM(bounds: Bounds): number;
}
