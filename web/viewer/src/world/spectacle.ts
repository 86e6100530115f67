// What drawing needs to know of a world. A player's client is one, and the Studio makes others.
import type { Client, Land } from "@throng/client";

export type HeldLand = Pick<Land, "info" | "tiles" | "zones" | "tile">;

export interface Spectacle extends Pick<
  Client,
  "world" | "assets" | "avatar" | "entities" | "pose"
> {
  readonly land: HeldLand;
}
