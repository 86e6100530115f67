// A brush's shape, and how hard it presses on each point of a grid.
import type { Pair } from "@throng/client";

export const SHAPES = ["round", "square", "plus"] as const;
export type Shape = (typeof SHAPES)[number];

/** Half the width of a plus's arm, as a share of its length. */
const ARM = 0.36;
const ROUND_CORNERS = 48;

export interface Tip {
  shape: Shape;
  /** In steps of the grid. */
  radius: number;
  /** The share of the radius over which it fades out. */
  softness: number;
}

/** A point of the grid, counted from the world's origin, and a pressure from 0 to 1. */
export interface Spot {
  x: number;
  z: number;
  weight: number;
}

/** Zero in the middle and one on the outline. `u` and `v` are in radii. */
export function reachOf(shape: Shape, u: number, v: number): number {
  const [far, near] = [Math.max(Math.abs(u), Math.abs(v)), Math.min(Math.abs(u), Math.abs(v))];
  if (shape === "round") return Math.hypot(u, v);
  return shape === "square" ? far : Math.max(far, near / ARM);
}

export function footprint({ shape, radius, softness }: Tip, [middleX, middleZ]: Pair): Spot[] {
  const spots: Spot[] = [];
  for (let z = Math.ceil(middleZ - radius); z <= middleZ + radius; z++) {
    for (let x = Math.ceil(middleX - radius); x <= middleX + radius; x++) {
      const inside = 1 - reachOf(shape, (x - middleX) / radius, (z - middleZ) / radius);
      if (inside <= 0) continue;
      const share = Math.min(inside / softness, 1);
      spots.push({ x, z, weight: share * share * (3 - 2 * share) });
    }
  }
  return spots;
}

/** Its corners, about a middle. */
export function outline(shape: Shape, radius: number, [x, z]: Pair): Pair[] {
  const arc = (step: number): Pair => {
    const angle = (step / ROUND_CORNERS) * 2 * Math.PI;
    return [Math.cos(angle), Math.sin(angle)];
  };
  const quarters: Record<Shape, Pair[]> = {
    round: Array.from({ length: ROUND_CORNERS / 4 }, (_, step) => arc(step)),
    square: [[1, 1]],
    plus: [
      [1, ARM],
      [ARM, ARM],
      [ARM, 1],
    ],
  };
  const turns: Pair[] = [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ];
  return turns.flatMap(([cosine, sine]) =>
    quarters[shape].map(([u, v]): Pair => [
      x + (u * cosine - v * sine) * radius,
      z + (u * sine + v * cosine) * radius,
    ]),
  );
}

/** Points along a line, at most `gap` apart. They end with `to`, and leave out `from`. */
export function stepsBetween(from: Pair, to: Pair, gap: number): Pair[] {
  const count = Math.max(Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / gap), 1);
  const along = (axis: number, step: number) =>
    from[axis] + ((to[axis] - from[axis]) * (step + 1)) / count;
  return Array.from({ length: count }, (_, step) => [along(0, step), along(1, step)]);
}
