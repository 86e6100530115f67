// The SDK's inner parts with which the Studio holds a world with no session. They are not its API.
export { Streaming } from "../../client/src/land/streaming.js";
export { type HeldTile, keyOf } from "../../client/src/land/tile.js";
export type { SessionEvent } from "../../client/src/session/event.js";
export { fetchTerrain } from "../../client/src/shell/dial.js";
export { Downloads } from "../../client/src/shell/downloads.js";
export { assetsOf } from "../../client/src/shell/land.js";
export { Listeners } from "../../client/src/shell/listeners.js";
export { boundsAround, distanceToM, inGrid } from "../../client/src/space/bounds.js";
export { CROUCHED, EYE } from "../../client/src/space/motor/motor.js";
export { readPiece } from "../../client/src/wire/look.js";
export type { Schema } from "../../client/src/wire/schema.js";
export { HEIGHT_STEPS_PER_M, readTile, readZone } from "../../client/src/wire/streamed.js";
export { publicWorld, readWorld, type WorldMessage } from "../../client/src/wire/world.js";
