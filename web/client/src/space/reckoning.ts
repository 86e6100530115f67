// Dead reckoning: where a motion puts its entity some time later.
import type { Pose } from "../api.js";
import {
  FALL,
  GROUND,
  type Motion,
  POSITION_STEPS_PER_M,
  VELOCITY_STEPS_PER_M_PER_S,
} from "../wire/motion.js";
import type { Ground } from "./terrain.js";
import { between } from "./vector.js";
import { TAU } from "./yaw.js";

export function newPose(): Pose {
  return { x: 0, y: 0, z: 0, yaw: 0 };
}

/** Moves `pose` by `fraction` of the way to `other`, turning the shorter way. */
export function blend(pose: Pose, other: Pose, fraction: number): void {
  const turn = other.yaw - pose.yaw;
  pose.yaw += (turn - TAU * Math.floor(turn / TAU + 0.5)) * fraction;
  between(pose, other, fraction, pose);
}

export class Reckoner {
  private readonly tickS: number;

  constructor(
    tickRate: number,
    private readonly gravityMPerS2: number,
    private readonly terrain: Ground,
  ) {
    this.tickS = 1 / tickRate;
  }

  pose(motion: Motion, ageTicks: number, out: Pose): Pose {
    const ageS = ageTicks * this.tickS;
    out.x = along(motion.x, motion.vx, ageS);
    out.y = along(motion.y, motion.vy, ageS);
    out.z = along(motion.z, motion.vz, ageS);
    out.yaw = (motion.yaw / 256) * TAU;
    if (motion.path === GROUND) {
      out.y = this.terrain.heightM(out.x, out.z);
    } else if (motion.path === FALL) {
      // The motor applies gravity before it moves, hence the extra tick.
      const drop = 0.5 * this.gravityMPerS2 * ageS * (ageS + this.tickS);
      out.y = Math.max(out.y - drop, this.terrain.heightM(out.x, out.z));
    }
    return out;
  }
}

function along(position: number, velocity: number, ageS: number): number {
  return position / POSITION_STEPS_PER_M + (velocity / VELOCITY_STEPS_PER_M_PER_S) * ageS;
}
