// What a frame shows beyond the world's own state, at the wish of a client module or a panel.
import type { Entity } from "@throng/client";
import type { Preview, Ring } from "@throng/client/viewer";
import type { Appearance } from "../../world/appearance.js";

export class Staging {
  hour: number | undefined;
  /** Each with an entity that is in no world, whose prefab and fields give its look. */
  readonly previews = new Map<Preview, Entity>();
  readonly rings = new Set<Ring>();
  /** What the player's figure is trying on. */
  triedOn: Appearance | undefined;
}
