// Drags each kind of brush along the pointer's path.
import type { Pair, Vec3 } from "@throng/client";
import { HEIGHT_STEPS_PER_M } from "../../sdk.js";
import type { Gesture } from "../gesture.js";
import { kindOf, pixelOf, YAW_STEPS } from "../objects/pixel.js";
import { type Settings, TOOLS } from "../settings.js";
import type { Part } from "../strokes/grid.js";
import type { Ground } from "../strokes/ground.js";
import type { Sketch } from "../strokes/sketch.js";
import { footprint, type Spot, stepsBetween } from "./footprint.js";
import { paint } from "./painting.js";
import { scatter } from "./scattering.js";
import { sculpt, type Sculpting } from "./sculpting.js";

/** Dabs are this share of the radius apart. */
const GAP = 0.25;
/** A brush that sweeps by presses for this long over each radius that it goes, and so does a click. */
const SWEEP_S = 0.15;
/** The pointer leaps when it crosses a ridge, and the ground between is left alone. */
const MAX_LEAP_RADII = 12;

type Dab = (sketch: Sketch, spots: Spot[], seconds: number) => void;

export function sculpting(
  how: Sculpting,
  ground: Ground,
  settings: Settings,
  startM: Vec3,
): Gesture {
  const fixed = {
    rise: (settings.sizeM / 2) * HEIGHT_STEPS_PER_M,
    level: startM.y * HEIGHT_STEPS_PER_M,
    seed: Math.floor(Math.random() * 2 ** 30),
  };
  return dragging(TOOLS[how].verb, "heights", ground, settings, (sketch, spots, seconds) => {
    const dab = { ...fixed, dose: settings.strength * seconds };
    const heights = sculpt(how, spots, dab, (x, z) => sketch.get("heights", x, z));
    spots.forEach(({ x, z }, at) => sketch.alter("heights", x, z, (now) => heights[at] ?? now));
  });
}

export function painting(ground: Ground, settings: Settings): Gesture {
  const covers = new Map<string, number>();
  return dragging(TOOLS.paint.verb, "blends", ground, settings, (sketch, spots) => {
    for (const { x, z, weight } of spots) {
      const cover = weight * settings.opacity;
      if (cover <= (covers.get(`${x} ${z}`) ?? 0)) continue;
      covers.set(`${x} ${z}`, cover);
      sketch.alter("blends", x, z, (_, before) => paint(before, settings.texture, cover));
    }
  });
}

export function scattering(ground: Ground, settings: Settings, kind: number): Gesture {
  const spacing = Math.max(settings.spacingM / ground.stepM("objects"), 1);
  const hard = { ...settings, softness: 0 };
  return dragging(TOOLS.scatter.verb, "objects", ground, hard, (sketch, spots) => {
    const isTaken = (x: number, z: number) => Boolean(sketch.get("objects", x, z));
    for (const { x, z } of scatter(spots, spacing, isTaken, Math.random))
      sketch.alter("objects", x, z, () => pixelOf(kind, variedYaw(settings)));
  });
}

/** With no kind, it removes all. */
export function clearing(ground: Ground, settings: Settings, kind?: number): Gesture {
  return dragging(TOOLS.clear.verb, "objects", ground, settings, (sketch, spots) => {
    for (const { x, z } of spots) {
      const pixel = sketch.get("objects", x, z);
      if (pixel && (kind ?? kindOf(pixel)) === kindOf(pixel))
        sketch.alter("objects", x, z, () => 0);
    }
  });
}

export function variedYaw({ variation }: Settings): number {
  return (Math.random() - 0.5) * variation * YAW_STEPS;
}

function dragging(verb: string, part: Part, ground: Ground, settings: Settings, dab: Dab): Gesture {
  const stepM = ground.stepM(part);
  const tip = { ...settings, radius: settings.sizeM / 2 / stepM };
  // A cell's middle is half a step from its corner.
  const offset = part === "objects" ? 0.5 : 0;
  const free = (spot: Spot) => ({ ...spot, weight: spot.weight * ground.freedom(spot.x, spot.z) });
  let last: Pair | undefined;
  return {
    verb,
    advance(sketch, { atM }, elapsedS) {
      const from = last;
      last = atM && [atM.x / stepM - offset, atM.z / stepM - offset];
      if (!last) return;
      const radii = from ? Math.hypot(last[0] - from[0], last[1] - from[1]) / tip.radius : Infinity;
      const isLeap = !from || radii > MAX_LEAP_RADII;
      const path = isLeap ? [last] : stepsBetween(from, last, tip.radius * GAP);
      const seconds = Math.max(elapsedS, (isLeap ? 1 : radii) * SWEEP_S) / path.length;
      for (const middle of path) {
        const spots = footprint(tip, middle);
        const unlocked = part === "objects" ? spots : spots.map(free).filter((it) => it.weight > 0);
        dab(sketch, unlocked, seconds);
      }
    },
  };
}
