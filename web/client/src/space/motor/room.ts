// The floor under a motor's cylinder and the ceiling over it, and moving between the two.
import { type Body, groundM, onGrid, onSpeedGrid } from "../body.js";
import type { MeshFloor } from "../placement.js";
import type { Scene } from "../scene.js";
import type { Solid } from "../solid.js";
import type { Vec3 } from "../vector.js";
import type { Motor } from "./motor.js";

const MAX_FALL_M_PER_S = 60;

/** The cylinder that a motor moves. */
export interface Hull {
  readonly radiusM: number;
  readonly heightM: number;
  readonly stepM: number;
}

export interface Room {
  floorM: number;
  /** Absent where the floor is the terrain. */
  floor: Solid | MeshFloor | undefined;
  ceilingM: number;
}

export function roomAt(
  scene: Scene,
  at: Vec3,
  hull: Hull,
  ground = groundM(scene.terrain, at.x, at.z),
): Room {
  const room: Room = { floorM: ground, floor: undefined, ceilingM: Infinity };
  for (const solid of scene.near(at.x, at.z)) {
    if (solid.substance !== "solid") continue;
    const { gapM, topM } = solid.footprint(at.x, at.z);
    if (gapM >= hull.radiusM) continue;
    if (topM > at.y + hull.stepM) {
      if (solid.at.y > at.y) room.ceilingM = Math.min(room.ceilingM, solid.at.y);
    } else if (onGrid(topM) > room.floorM) {
      room.floorM = onGrid(topM);
      room.floor = solid;
    }
  }
  for (const mesh of scene.meshesNear(at, hull.radiusM)) {
    const { floor, ceilingM } = mesh.room(at, hull);
    room.ceilingM = Math.min(room.ceilingM, ceilingM);
    if (floor && onGrid(floor.topM) > room.floorM) {
      room.floorM = onGrid(floor.topM);
      room.floor = floor;
    }
  }
  return room;
}

/** Adds a tick of gravity, then moves as {@link rise} does. */
export function fall(motor: Motor, body: Body, hull: Hull, room: Room): void {
  body.vy = Math.max(body.vy - motor.settings.gravityMPerS2 * motor.tickS, -MAX_FALL_M_PER_S);
  body.grounded = false;
  body.support = "none";
  if (rise(motor, body, hull, room)) stand(body, room);
}

/** Moves up or down for a tick, as far as there is room. Returns whether it is on the floor. */
export function rise(motor: Motor, body: Body, hull: Hull, room: Room): boolean {
  body.vy = onSpeedGrid(body.vy);
  const to = onGrid(body.y + body.vy * motor.tickS);
  const highest = Math.max(room.ceilingM - hull.heightM, body.y);
  const y = to > highest ? onGrid(highest) : to;
  body.y = Math.max(y, room.floorM);
  if (body.y !== to) body.vy = 0;
  return y <= room.floorM;
}

/** Puts a body on the floor. On a ramp it is given the vertical speed that viewers extrapolate. */
export function stand(body: Body, { floorM, floor }: Room): void {
  const [slopeX, slopeZ] = floor?.slope() ?? [0, 0];
  body.y = floorM;
  body.vy = onSpeedGrid(body.vx * slopeX + body.vz * slopeZ);
  body.grounded = !floor;
  body.support = floor ? "solid" : "none";
}
