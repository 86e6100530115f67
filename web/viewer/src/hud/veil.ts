// Covers the view while the player waits for the ground.
import type { Client } from "@throng/client";
import type { Sight } from "../scene/view.js";
import { find } from "./page.js";

/** Returns whether it is drawn. */
export function showVeil({ status, land }: Client, sight: Sight | undefined): boolean {
  const isWaiting = status.state === "playing" && (!land.isReady || sight?.isShown === false);
  return find("veil", HTMLElement).classList.toggle("drawn", isWaiting);
}
