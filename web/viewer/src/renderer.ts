// The viewer's renderer, as the Studio draws with it.
export { directionOf, turnBetween } from "./controls/viewpoint.js";
export { QUALITIES, type Quality, rememberedQuality } from "./quality.js";
export type { Camera } from "./scene/camera.js";
export { NO_GROUND_M } from "./scene/land/landscape.js";
export { Screen } from "./scene/screen.js";
export type { Vantage } from "./scene/vantage.js";
export { type Sight, View } from "./scene/view.js";
export { assetFaultListeners } from "./world/faults.js";
export type { HeldLand, Spectacle } from "./world/spectacle.js";
