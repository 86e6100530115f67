// Chooses the cells in which a brush puts objects.
import type { Spot } from "./footprint.js";

/** A spot under full pressure is tried with this chance, over the area that an object keeps clear. */
const TRIES_PER_CLEARING = 1.5;

/** None is within `spacing` cells of another, or of one that `isTaken`. `random` gives 0 to 1. */
export function scatter(
  spots: readonly Spot[],
  spacing: number,
  isTaken: (x: number, z: number) => boolean,
  random: () => number,
): Spot[] {
  const chance = Math.min(TRIES_PER_CLEARING / spacing ** 2, 0.3);
  const chosen: Spot[] = [];
  for (const spot of spots) {
    if (random() >= chance * spot.weight) continue;
    const isCrowded = chosen.some(({ x, z }) => Math.hypot(x - spot.x, z - spot.z) < spacing);
    if (!isCrowded && isClear(spot, spacing, isTaken)) chosen.push(spot);
  }
  return chosen;
}

function isClear({ x, z }: Spot, spacing: number, isTaken: (x: number, z: number) => boolean) {
  const reach = Math.floor(spacing);
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      if (Math.hypot(across, down) < spacing && isTaken(x + across, z + down)) return false;
    }
  }
  return true;
}
