// Where a frame is seen from.
import type { Client, Pose, Vec3 } from "@throng/client";
import type { Gaze } from "../controls/gaze.js";
import { pivotOf } from "../controls/viewpoint.js";
import { clearM } from "../world/entities.js";
import type { Camera } from "./camera.js";

export interface Vantage {
  readonly gaze: Pick<Gaze, "yaw" | "pitch" | "viewpoint" | "magnification">;
  /** `avatar` is where the avatar is drawn in this frame, if there is one. */
  place(camera: Camera, avatar: Pose | undefined, elapsedS: number): void;
}

/** A player's: behind the avatar or in its eyes, and clear of walls. */
export function playersVantage(client: Client, gaze: Gaze): Vantage {
  const clearance = (from: Vec3, to: Vec3) => clearM(client, from, to);
  return {
    gaze,
    place(camera, avatar, elapsedS) {
      if (gaze.viewpoint === "orbit") return camera.orbit(avatar, gaze, clearance, elapsedS);
      const poseNow = client.avatar === undefined ? undefined : client.pose(client.avatar);
      const pivotM = pivotOf(client, gaze.yaw);
      // The avatar has moved on since it was placed, and would shake against a camera that had too.
      if (avatar && poseNow) pivotM?.sub(poseNow).add(avatar);
      camera.sight(pivotM ?? camera.focusM, gaze, clearance, elapsedS);
    },
  };
}

/** Faces the avatar from where it stands at first, and then turns with the gaze. */
export function mirrorVantage(client: Client, gaze: Gaze): Vantage {
  let turn: number | undefined;
  return {
    gaze: { yaw: 0, pitch: 0, viewpoint: "orbit", magnification: 1 },
    place(camera, avatar, elapsedS) {
      if (!avatar) return;
      turn ??= avatar.yaw + Math.PI - gaze.yaw;
      camera.portray(avatar, gaze.yaw + turn, (from, to) => clearM(client, from, to), elapsedS);
    },
  };
}
