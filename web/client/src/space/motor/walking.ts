// An avatar on its own feet: walking, sprinting, crouching, jumping, dashing, climbing and swimming.
import { MAX_U16 } from "../../wire/bits.js";
import { CROUCH, DASH, holds, type Input, JUMP, SPRINT } from "../../wire/input.js";
import { type Body, hasFooting, onGrid, speedOf } from "../body.js";
import { clamp, levelLength, unit } from "../vector.js";
import { cosine, sine } from "../yaw.js";
import type { Motor } from "./motor.js";
import { fall, type Hull, rise, roomAt, stand } from "./room.js";
import { approach, axis, FULL_AXIS, steer, wish } from "./steering.js";
import { SLACK_M, travel } from "./travel.js";

const DASH_S = 0.2;
/** How far beyond its own radius an avatar holds a ladder from. */
const LADDER_REACH_M = 0.2;
/** Looking this far down, going forward on a ladder goes down it. */
const DESCENDING_PITCH = -6000;
/** An avatar swims in water this deep, as a part of its height. */
const SWIMMING_DEPTH = 0.65;
/** A swimmer floats this far below the depth at which it would stop swimming. */
const FLOATING_M = 0.05;
const BUOYANCY_M_PER_S = 0.5;

/** In water, it has the height at which a swimmer floats. */
type Medium = "air" | "ladder" | { floatsM: number };

export function walk(motor: Motor, body: Body, input: Input): Body {
  const next = { ...body, yaw: input.yaw, dashWaitTicks: Math.max(body.dashWaitTicks - 1, 0) };
  const medium = mediumOf(motor, body, input);
  next.crouched = holds(input, CROUCH) && motor.settings.crouchMPerS > 0 && medium === "air";
  if (body.crouched && !next.crouched) {
    const upright = motor.hull(next);
    next.crouched =
      body.y + upright.heightM > roomAt(motor.scene, body, upright).ceilingM + SLACK_M;
  }
  const hull = motor.hull(next);
  if (medium === "air") tread(motor, next, input, hull);
  else if (medium === "ladder") climb(motor, next, input, hull);
  else swim(motor, next, input, hull, medium.floatsM);
  return next;
}

function mediumOf({ scene, settings }: Motor, body: Body, input: Input): Medium {
  const inWater = (surfaceM: number) => {
    const deepM = surfaceM - settings.heightM * SWIMMING_DEPTH;
    return body.y < deepM ? { floatsM: onGrid(deepM - FLOATING_M) } : undefined;
  };
  let water = inWater(scene.tiles?.info.waterM ?? -Infinity);
  for (const solid of scene.near(body.x, body.z)) {
    if (solid.substance === "solid") continue;
    const { gapM, outX, outZ, topM } = solid.footprint(body.x, body.z);
    if (body.y >= topM || body.y + settings.heightM <= solid.at.y) continue;
    if (solid.substance === "water") {
      if (gapM < 0) water = inWater(topM) ?? water;
    } else if (gapM < settings.radiusM + LADDER_REACH_M && !holds(input, JUMP)) {
      const facesIt = sine(input.yaw) * outX + cosine(input.yaw) * outZ < -0.3;
      const isDroppingBy = !hasFooting(body) && body.vy <= 0;
      const grabs = (input.forward > 0 && (facesIt || gapM < 0)) || isDroppingBy;
      if (grabs || body.support === "ladder") return "ladder";
    }
  }
  return water ?? "air";
}

function tread(motor: Motor, body: Body, input: Input, hull: Hull): void {
  const { settings, tickS } = motor;
  const { x, z } = body;
  const [slopeX, slopeZ] = motor.scene.terrain.slope(x, z);
  const steepness = levelLength(slopeX, slopeZ);
  const sliding = body.grounded && steepness > settings.maxSlope;
  const hadFooting = hasFooting(body);

  if (!dash(motor, body, input)) {
    const uprightMPerS = holds(input, SPRINT) ? settings.sprintMPerS : settings.walkMPerS;
    const acceleration =
      hadFooting && !sliding ? settings.groundAccelerationMPerS2 : settings.airAccelerationMPerS2;
    steer(body, input, body.crouched ? settings.crouchMPerS : uprightMPerS, acceleration * tickS);
  }
  if (sliding) {
    const pull = (settings.gravityMPerS2 * tickS) / steepness;
    body.vx -= slopeX * pull;
    body.vz -= slopeZ * pull;
  }
  // While sliding nothing may be climbed, so a slide always ends.
  const room = travel(motor, body, hull, sliding ? 0 : settings.maxSlope);
  const run = levelLength(body.x - x, body.z - z);

  const stepM = body.grounded ? 0 : hull.stepM;
  const mostDropM = Math.max(2 * run * Math.max(settings.maxSlope, steepness), stepM) + SLACK_M;
  // A body that is wedged between steep walls may jump, or it could never leave.
  const mayJump = (hadFooting && (!sliding || run === 0)) || body.support === "ladder";
  if (mayJump && holds(input, JUMP) && body.speed > 0) {
    body.vy = settings.jumpMPerS;
  } else if (hadFooting) {
    if (body.y - room.floorM <= mostDropM) return stand(body, room);
    body.vy = 0;
  }
  fall(motor, body, hull, room);
}

/** Starts a dash if one is asked for and ready. Returns whether one is under way. */
function dash({ settings, tickS }: Motor, body: Body, input: Input): boolean {
  if (settings.dashMPerS === 0) return false;
  const ticks = (seconds: number) => Math.floor(clamp(seconds / tickS + 0.5, 0, MAX_U16));
  const cooldownTicks = ticks(settings.dashCooldownS);
  if (holds(input, DASH) && body.dashWaitTicks === 0 && body.speed > 0) {
    const isStill = input.forward === 0 && input.right === 0;
    const way = unit(wish(isStill ? { ...input, forward: FULL_AXIS } : input));
    const speed = settings.dashMPerS * speedOf(body);
    body.vx = way.x * speed;
    body.vz = way.z * speed;
    body.dashWaitTicks = cooldownTicks;
  }
  return body.dashWaitTicks > Math.max(cooldownTicks - ticks(DASH_S), 0);
}

function climb(motor: Motor, body: Body, input: Input, hull: Hull): void {
  const { climbMPerS, groundAccelerationMPerS2, maxSlope } = motor.settings;
  const up = (input.pitch < DESCENDING_PITCH ? -1 : 1) * axis(input.forward);
  // Going down, it stays on the ladder until it reaches the floor.
  const forward = up < 0 && !hasFooting(body) ? 0 : input.forward;
  steer(body, { ...input, forward }, climbMPerS / 2, groundAccelerationMPerS2 * motor.tickS);
  const room = travel(motor, body, hull, maxSlope);
  body.vy = up * climbMPerS * speedOf(body);
  body.grounded = false;
  body.support = "ladder";
  if (rise(motor, body, hull, room)) stand(body, room);
}

function swim(motor: Motor, body: Body, input: Input, hull: Hull, floatsM: number): void {
  const { settings } = motor;
  const mostMPerS = (settings.groundAccelerationMPerS2 / 3) * motor.tickS;
  steer(body, input, settings.swimMPerS, mostMPerS);
  const room = travel(motor, body, hull, settings.maxSlope);
  body.grounded = false;
  body.support = "water";
  const jumps = holds(input, JUMP);
  if (jumps && body.y >= floatsM && body.speed > 0) {
    body.vy = settings.jumpMPerS;
    return fall(motor, body, hull, room);
  }
  const looked = axis(input.forward) * sine(input.pitch & MAX_U16);
  const up = jumps ? 1 : holds(input, CROUCH) ? -1 : looked;
  const wanted = up * settings.swimMPerS * speedOf(body) + BUOYANCY_M_PER_S;
  body.vy = approach(body.vy, wanted, mostMPerS);
  rise(motor, body, hull, { ...room, ceilingM: Math.min(room.ceilingM, floatsM + hull.heightM) });
}
