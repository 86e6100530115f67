// Moves a motor's cylinder over the terrain and among solids: along walls and up steps.
import { type Body, groundM, onGrid, onSpeedGrid } from "../body.js";
import type { Footprint, Solid } from "../solid.js";
import { clamp, levelLength, type Vec3 } from "../vector.js";
import type { Motor } from "./motor.js";
import { type Hull, type Room, roomAt } from "./room.js";

/** Forgives the rounding of positions when they are compared. */
export const SLACK_M = 0.002;
/** A stride is at most this many radii, so it cannot carry the middle through a wall. */
const STRIDE_RADII = 0.9;
const SLIDE_PASSES = 4;

/** Moves along x and z for a tick, rising with the floor. Returns the room where it ends. */
export function travel(motor: Motor, body: Body, hull: Hull, maxSlope: number): Room {
  const runM = levelLength(body.vx, body.vz) * motor.tickS;
  const strides = motor.scene.isBare ? 1 : ((runM / (STRIDE_RADII * hull.radiusM)) >>> 0) + 1;
  const strideS = motor.tickS / strides;
  let room = stride(motor, body, hull, maxSlope, strideS);
  for (let done = 1; done < strides; done++) room = stride(motor, body, hull, maxSlope, strideS);
  return room;
}

/** Turns aside from ground that rises too steeply, and stops at the world's edge. */
function stride(motor: Motor, body: Body, hull: Hull, maxSlope: number, strideS: number): Room {
  const { scene } = motor;
  const { cornerM: min, farCornerM: max } = scene.terrain;
  for (let attempt = 0; attempt < 2; attempt++) {
    body.vx = onSpeedGrid(body.vx);
    body.vz = onSpeedGrid(body.vz);
    const x = body.x + body.vx * strideS;
    const z = body.z + body.vz * strideS;
    if (x < min[0] || x > max[0]) body.vx = 0;
    if (z < min[1] || z > max[1]) body.vz = 0;
    const to = {
      x: onGrid(clamp(x, min[0], max[0])),
      y: body.y,
      z: onGrid(clamp(z, min[1], max[1])),
    };
    if (!scene.isBare && !slide(motor, body, to, hull)) break;
    const ground = groundM(scene.terrain, to.x, to.z);
    const room = roomAt(scene, to, hull, ground);
    if (room.floorM > body.y && room.floorM + hull.heightM > room.ceilingM) break;
    if (ground - body.y <= (levelLength(to.x - body.x, to.z - body.z) + SLACK_M) * maxSlope) {
      body.x = to.x;
      body.y = Math.max(body.y, room.floorM);
      body.z = to.z;
      return room;
    }
    const [slopeX, slopeZ] = scene.terrain.slope(to.x, to.z);
    const uphill = body.vx * slopeX + body.vz * slopeZ;
    if (uphill > 0) {
      const share = uphill / (slopeX * slopeX + slopeZ * slopeZ);
      body.vx -= slopeX * share;
      body.vz -= slopeZ * share;
    }
  }
  body.vx = body.vz = 0;
  return roomAt(scene, body, hull);
}

/**
 * Pushes `to` out of walls, and takes from the velocity what led into them. Returns whether there
 * is a place for it within a stride of the body.
 */
function slide(motor: Motor, body: Body, to: Vec3, hull: Hull): boolean {
  const { cornerM: min, farCornerM: max } = motor.scene.terrain;
  let wasPushed: boolean;
  const push = (print: Omit<Footprint, "topM"> | undefined) => {
    if (!print) return;
    const { gapM, outX, outZ } = print;
    const pushM = hull.radiusM - gapM + SLACK_M;
    to.x = onGrid(clamp(to.x + outX * pushM, min[0], max[0]));
    to.z = onGrid(clamp(to.z + outZ * pushM, min[1], max[1]));
    const inward = Math.min(body.vx * outX + body.vz * outZ, 0);
    body.vx = onSpeedGrid(body.vx - outX * inward);
    body.vz = onSpeedGrid(body.vz - outZ * inward);
    wasPushed = true;
  };
  for (let pass = 0; pass < SLIDE_PASSES; pass++) {
    wasPushed = false;
    for (const solid of motor.scene.near(to.x, to.z)) push(intrusion(motor, solid, to, hull));
    for (const mesh of motor.scene.meshesNear(to, hull.radiusM)) {
      push(mesh.intrusion(to, hull, SLACK_M));
    }
    if (wasPushed) continue;
    // Only what was put inside a wall may be thrown clear of it.
    const isAStride = levelLength(to.x - body.x, to.z - body.z) < hull.radiusM;
    return isAStride || isInAWall(motor, body, hull);
  }
  return false;
}

function isInAWall(motor: Motor, at: Vec3, hull: Hull): boolean {
  return (
    motor.scene.near(at.x, at.z).some((solid) => intrusion(motor, solid, at, hull)) ||
    motor.scene.meshesNear(at, hull.radiusM).some((mesh) => mesh.intrusion(at, hull, SLACK_M))
  );
}

/** The footprint of a solid that a hull is in and cannot step onto. */
function intrusion(motor: Motor, solid: Solid, at: Vec3, hull: Hull): Footprint | undefined {
  const isLevelWith =
    solid.at.y + SLACK_M < at.y + hull.heightM && solid.at.y + solid.height > at.y;
  if (solid.substance !== "solid" || !isLevelWith) return undefined;
  const print = solid.footprint(at.x, at.z);
  const stepM = solid.steepness > motor.settings.maxSlope ? SLACK_M : hull.stepM;
  return print.gapM < hull.radiusM && print.topM > at.y + stepM ? print : undefined;
}
