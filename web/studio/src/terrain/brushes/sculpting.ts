// What each brush for heights does to the samples under it. Heights are in any one unit.
import type { Spot } from "./footprint.js";

export type Sculpting = "raise" | "lower" | "flatten" | "roughen" | "smooth";

/** At full strength, what is left to flatten or smooth shrinks by e so many times a second. */
const EASING_PER_S = 25;
const ROUGHNESS = 0.35;

export interface Dab {
  /** The strength, from 0 to 1, times the seconds for which it presses. */
  dose: number;
  /** How far a dose of one raises the ground. */
  rise: number;
  /** What it flattens to. */
  level: number;
  /** Chooses the bumps that roughening makes. */
  seed: number;
}

type Heights = (x: number, z: number) => number | undefined;

/** The new height of each spot. It reads only old heights, so their order does not matter. */
export function sculpt(how: Sculpting, spots: readonly Spot[], dab: Dab, heights: Heights) {
  return spots.map(({ x, z, weight }): number | undefined => {
    const height = heights(x, z);
    if (height === undefined) return undefined;
    const dose = dab.dose * weight;
    const towards = (goal: number) => goal + (height - goal) * Math.exp(-EASING_PER_S * dose);
    switch (how) {
      case "raise":
        return height + dose * dab.rise;
      case "lower":
        return height - dose * dab.rise;
      case "flatten":
        return towards(dab.level);
      case "roughen":
        return height + dose * dab.rise * ROUGHNESS * bump(x, z, dab.seed);
      case "smooth":
        return towards(meanAbout(x, z, height, heights));
    }
  });
}

function meanAbout(x: number, z: number, height: number, heights: Heights): number {
  let sum = 0;
  for (let down = -1; down <= 1; down++) {
    for (let across = -1; across <= 1; across++) sum += heights(x + across, z + down) ?? height;
  }
  return sum / 9;
}

/** From -1 to 1, with lumps that are one and two samples wide. */
function bump(x: number, z: number, seed: number): number {
  return noise(x, z, seed) + noise(x >> 1, z >> 1, seed + 1) - 1;
}

function noise(x: number, z: number, seed: number): number {
  let hash = Math.imul(x, 0x9e37_79b1) ^ Math.imul(z, 0x85eb_ca77) ^ Math.imul(seed, 0xc2b2_ae3d);
  hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b_3c6d);
  hash = Math.imul(hash ^ (hash >>> 12), 0x297a_2d39);
  return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
}
