// What the rest of the viewer knows of the land, whether it is an island or endless.
import type { Color, Object3D, Vector3 } from "three";
import type { Quality } from "../../quality.js";
import type { Spectacle } from "../../world/spectacle.js";
import type { Camera, Grounds } from "../camera.js";

/** The height where no ground has loaded: far below everything. */
export const NO_GROUND_M = -1e5;

export interface Landscape extends Grounds {
  readonly group: Object3D;
  /** Of a bounded world, and else infinite. */
  readonly sideM: number;
  readonly waterM: number;
  /** Grows whenever the ground's shape or paint changes. */
  readonly version: number;
  heightM(x: number, z: number): number;
  /** Whether ground that can be walked on is drawn here. */
  hasGround(x: number, z: number): boolean;
  /** Whether the ground about a place is drawn and lit. */
  isShownAt(placeM: Vector3): boolean;
  /** Gives the colour of a place on a map, and returns its height, beyond the world's edge too. */
  chart(x: number, z: number, colour: Color): number;
  update(client: Spectacle, camera: Camera, quality: Quality, elapsedS: number): void;
  dispose(): void;
}
