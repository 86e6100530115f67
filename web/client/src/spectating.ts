// The parts with which the Studio holds a world with no session. The published package hides them.
export { Streaming } from "./land/streaming.js";
export { type HeldTile, keyOf } from "./land/tile.js";
export type { SessionEvent } from "./session/event.js";
export { fetchTerrain } from "./shell/dial.js";
export { Downloads } from "./shell/downloads.js";
export { assetsOf } from "./shell/land.js";
export { Listeners } from "./shell/listeners.js";
export { boundsAround, distanceToM, inGrid } from "./space/bounds.js";
export { CROUCHED, EYE } from "./space/motor/motor.js";
export { readPiece } from "./wire/look.js";
export type { Schema } from "./wire/schema.js";
export { HEIGHT_STEPS_PER_M, readTile, readZone } from "./wire/streamed.js";
export { publicWorld, readWorld, type WorldInfo } from "./wire/world.js";
