// The view out of a player's eyes.
import type { EntityId, Pose } from "@throng/client";
import type { Vantage } from "@throng/viewer";
import { CROUCHED, EYE } from "../sdk.js";
import type { Cast } from "./cast.js";

/** Nothing while the player is not there. `heightM` is that of a standing avatar. */
export function eyesOf(cast: Cast, player: EntityId, heightM: number): Vantage | undefined {
  const stance = cast.stance(player);
  if (!stance) return undefined;
  const isCrouched = cast.members.get(player)?.entity.components.Stance?.state === "crouching";
  const eyeM = heightM * EYE * (isCrouched ? CROUCHED : 1);
  const { yaw, pitch } = stance;
  const gaze = { yaw, pitch, viewpoint: "eyes" as const, magnification: 1 };
  return {
    gaze,
    place(camera, avatar: Pose = stance, elapsedS) {
      const pivotM = { x: avatar.x, y: avatar.y + eyeM, z: avatar.z };
      camera.sight(pivotM, { ...gaze, distanceM: 0 }, () => Infinity, elapsedS);
    },
  };
}
