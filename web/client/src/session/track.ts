// One entity's recent motions, and the smooth path through them.
import type { Pose } from "../api.js";
import { blend, newPose, type Reckoner } from "../space/reckoning.js";
import { distance } from "../space/vector.js";
import { Motion } from "../wire/motion.js";
import { Fade, TELEPORT_M } from "./fade.js";

/**
 * A new motion is blended in over the ticks before its own. Drawing runs this far behind, so the
 * blend is over when that tick is drawn, and the error bound holds on the screen too.
 */
export const BLEND_TICKS = 2;
const KEPT = 6;

// Shared by all tracks, so that moving and drawing allocate nothing.
const before = newPose();
const after = newPose();
const upcoming = newPose();

class Key {
  /** The tick of the packet that brought it. */
  fromTick = 0;
  readonly motion = new Motion();

  set(tick: number, motion: Motion): this {
    this.fromTick = tick;
    this.motion.copy(motion);
    return this;
  }

  pose(reckoner: Reckoner, tick: number, out: Pose): Pose {
    return reckoner.pose(this.motion, tick - this.fromTick + this.motion.ageTicks, out);
  }
}

export class Track {
  /** Newest first. A young track repeats its first key. */
  private readonly keys: Key[];
  private readonly fade = new Fade();

  constructor(
    private readonly reckoner: Reckoner,
    tick: number,
    motion: Motion,
  ) {
    this.keys = new Array<Key>(KEPT).fill(new Key().set(tick, motion));
  }

  push(drawnTick: number, tick: number, motion: Motion): void {
    const { keys } = this;
    const isLate = drawnTick > tick - BLEND_TICKS + 0.1;
    if (isLate) this.path(drawnTick, before);
    const oldest = keys[KEPT - 1] === keys[KEPT - 2] ? new Key() : keys[KEPT - 1];
    for (let at = KEPT - 1; at > 0; at--) keys[at] = keys[at - 1];
    keys[0] = oldest.set(tick, motion);
    if (isLate) this.fade.absorb(drawnTick, before, this.path(drawnTick, after));
  }

  /** The tick of the packet that brought the newest motion. */
  get newsTick(): number {
    return this.keys[0].fromTick;
  }

  /** Where the newest motion puts the entity, with no smoothing. */
  reckoned(tick: number, out: Pose): Pose {
    return this.keys[0].pose(this.reckoner, tick, out);
  }

  drawn(tick: number, out: Pose): Pose {
    this.fade.addTo(this.path(tick, out), tick);
    return out;
  }

  private path(tick: number, out: Pose): Pose {
    const { keys, reckoner } = this;
    for (let at = 0; at < KEPT - 1; at++) {
      const newer = keys[at];
      const older = keys[at + 1];
      const ahead = newer.fromTick - tick;
      if (ahead <= 0) return newer.pose(reckoner, tick, out);
      const blendTicks = Math.min(newer.fromTick - older.fromTick, BLEND_TICKS);
      if (ahead < blendTicks) {
        older.pose(reckoner, tick, out);
        newer.pose(reckoner, tick, upcoming);
        if (distance(upcoming, out) <= TELEPORT_M) blend(out, upcoming, 1 - ahead / blendTicks);
        return out;
      }
    }
    return keys[KEPT - 1].pose(reckoner, tick, out);
  }
}
