// What every client of a world is told, on joining and after each reload.
import type { Terrain, WorldInfo } from "../api.js";
import type { Catalogue, Piece, ViewerSettings } from "../declarations.js";
import type { LandInfo } from "../land/api.js";
import { Malformed } from "./bits.js";
import { readCatalogue } from "./catalogue.js";
import * as json from "./json.js";
import { type Listing, readLand, readListing } from "./land.js";
import { currentDeclarations, readSchema, type Schema } from "./schema.js";

const MIN_TICK_RATE = 5;
const MAX_TICK_RATE = 120;

export interface WorldMessage {
  readonly name: string;
  readonly tickRate: number;
  /** Empty in an endless world, which has `land` instead. */
  readonly terrainHash: string;
  readonly land?: LandInfo;
  /** Where content is, if not on the server. */
  readonly contentUrl?: string;
  readonly assets: ReadonlyMap<string, Listing>;
  readonly motor: MotorSettings;
  readonly viewer: ViewerSettings;
  readonly schema: Schema;
  readonly catalogue?: Catalogue;
}

/** How avatars move. */
export interface MotorSettings {
  readonly walkMPerS: number;
  readonly sprintMPerS: number;
  readonly jumpMPerS: number;
  /** At zero, avatars cannot crouch. */
  readonly crouchMPerS: number;
  /** At zero, avatars cannot dash. */
  readonly dashMPerS: number;
  readonly dashCooldownS: number;
  readonly swimMPerS: number;
  readonly climbMPerS: number;
  readonly gravityMPerS2: number;
  readonly groundAccelerationMPerS2: number;
  readonly airAccelerationMPerS2: number;
  /** The steepest ground that can be climbed, as rise over run. */
  readonly maxSlope: number;
  readonly radiusM: number;
  readonly heightM: number;
  /** The highest ledge that is walked onto. */
  readonly stepM: number;
}

export function readWorld(value: unknown): WorldMessage {
  const world = json.object(value);
  const tickRate = json.whole(world.tick_rate);
  if (tickRate < MIN_TICK_RATE || tickRate > MAX_TICK_RATE) {
    throw new Malformed("the tick rate is out of range");
  }
  const motor = readMotorSettings(json.object(world.motor));
  const viewer = json.object(world.viewer);
  return {
    name: json.text(world.name),
    tickRate,
    terrainHash: json.text(world.terrain),
    land: json.optional(world.land, readLand),
    contentUrl: json.optional(world.content_url, json.text),
    assets: json.map(world.assets ?? {}, readListing),
    motor,
    viewer: {
      camera: json.oneOf(viewer.camera, ["first_person", "third_person"]),
      module: json.optional(viewer.module, json.text),
      crouches: motor.crouchMPerS > 0,
      dashes: motor.dashMPerS !== 0,
    },
    schema: readSchema(world.schema),
    catalogue: json.optional(world.catalogue, readCatalogue),
  };
}

function readMotorSettings(motor: json.JsonObject): MotorSettings {
  return {
    walkMPerS: json.real(motor.walk_m_per_s),
    sprintMPerS: json.real(motor.sprint_m_per_s),
    jumpMPerS: json.real(motor.jump_m_per_s),
    crouchMPerS: json.real(motor.crouch_m_per_s),
    dashMPerS: json.real(motor.dash_m_per_s),
    dashCooldownS: json.real(motor.dash_cooldown_s),
    swimMPerS: json.real(motor.swim_m_per_s),
    climbMPerS: json.real(motor.climb_m_per_s),
    gravityMPerS2: json.real(motor.gravity_m_per_s2),
    groundAccelerationMPerS2: json.real(motor.ground_acceleration_m_per_s2),
    airAccelerationMPerS2: json.real(motor.air_acceleration_m_per_s2),
    maxSlope: json.real(motor.max_slope),
    radiusM: json.real(motor.radius_m),
    heightM: json.real(motor.height_m),
    stepM: json.real(motor.step_m),
  };
}

/** What a game sees of it. */
export function publicWorld(
  info: WorldMessage,
  terrain: Terrain | undefined,
  scenery: readonly Piece[],
): WorldInfo {
  const { name, tickRate, viewer, schema, catalogue } = info;
  return { name, tickRate, terrain, scenery, viewer, catalogue, ...currentDeclarations(schema) };
}
