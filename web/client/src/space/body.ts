// A body: where something is and how it is moving.
import { CROUCH, type Input, NO_INPUT } from "../wire/input.js";
import {
  BODY_STEPS_PER_M,
  BODY_STEPS_PER_M_PER_S,
  FULL_SPEED,
  type Gait,
  type MotorState,
} from "../wire/state.js";
import type { Ground } from "./terrain.js";
import type { Vec3 } from "./vector.js";

/** In metres, and metres a second. */
export interface Body extends Vec3, Gait {
  vx: number;
  vy: number;
  vz: number;
  yaw: number;
  /** It stands on the terrain. */
  grounded: boolean;
}

/** A state has no yaw, which inputs give. */
export function bodyFrom(state: MotorState, terrain: Ground): Body {
  const x = state.x / BODY_STEPS_PER_M;
  const z = state.z / BODY_STEPS_PER_M;
  return {
    ...state,
    x,
    y: state.grounded ? groundM(terrain, x, z) : state.y / BODY_STEPS_PER_M,
    z,
    vx: state.vx / BODY_STEPS_PER_M_PER_S,
    vy: state.vy / BODY_STEPS_PER_M_PER_S,
    vz: state.vz / BODY_STEPS_PER_M_PER_S,
    yaw: 0,
  };
}

const ALWAYS_SENT = [
  "x",
  "z",
  "vx",
  "vz",
  "grounded",
  "support",
  "crouched",
  "dashWaitTicks",
  "speed",
  "heading",
  "turns",
  "vehicle",
] as const;

/** Compares all that a {@link MotorState} carries. Bodies lie on its grid, so nothing is rounded. */
export function isSameState(a: Body, b: Body): boolean {
  const isLevel = a.grounded || (a.y === b.y && a.vy === b.vy);
  return isLevel && ALWAYS_SENT.every((key) => a[key] === b[key]);
}

/** The input of a player who moves nothing. */
export function idleInput({ yaw, crouched }: Body): Input {
  return { ...NO_INPUT, yaw, buttons: crouched ? CROUCH : 0 };
}

/** It stands on the terrain or on a solid. */
export function hasFooting(body: Body): boolean {
  return body.grounded || body.support === "solid";
}

/** What its speeds are multiplied by. */
export function speedOf(body: Body): number {
  return body.speed / FULL_SPEED;
}

export function groundM(terrain: Ground, x: number, z: number): number {
  return onGrid(terrain.heightM(x, z));
}

export function onGrid(metres: number): number {
  return Math.floor(metres * BODY_STEPS_PER_M + 0.5) / BODY_STEPS_PER_M;
}

export function onSpeedGrid(mPerS: number): number {
  return Math.floor(mPerS * BODY_STEPS_PER_M_PER_S + 0.5) / BODY_STEPS_PER_M_PER_S;
}
