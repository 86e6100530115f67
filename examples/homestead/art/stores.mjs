// Barrels, crates, sacks and piles, which stand about in other models. `at` is on the ground.
import { box, lathe, PALETTE, post, put, shade, SIDES, strut, times } from "./shapes.mjs";

const { bark, timber, heartwood, stone, iron, linen } = PALETTE;

export function barrel(at) {
  const staves = lathe(shade(timber, 0.85), 6, [
    [0.28, 0],
    [0.37, 0.45],
    [0.28, 0.9],
  ]);
  return put([staves, post(iron, [0, 0.41, 0], 0.38, 0.08)], at);
}

export function sack(at, colour = linen) {
  return put(
    lathe(colour, 5, [
      [0.24, 0],
      [0.3, 0.3],
      [0.07, 0.58],
      [0.13, 0.7],
    ]),
    at,
  );
}

export function crate(at, sideM, yaw = 0) {
  const batten = (y) => box(shade(timber, 0.75), [0, y, 0], [sideM + 0.05, 0.1, sideM + 0.05]);
  return put(
    [box(timber, [0, 0, 0], [sideM, sideM, sideM]), batten(0.02), batten(sideM - 0.13)],
    at,
    [0, yaw, 0],
  );
}

/** Three logs, which lie along z. */
export function logs(at, lengthM, yaw = 0) {
  const log = (x, y) => {
    const faces = strut(bark, [x, y, -lengthM / 2], [x, y, lengthM / 2], 0.2, 5);
    for (const end of faces.slice(-2)) end.colour = heartwood;
    return faces;
  };
  return put([SIDES.map((side) => log(side * 0.2, 0.15)), log(0, 0.46)], at, [0, yaw, 0]);
}

export function planks(at, lengthM, yaw = 0) {
  const layer = (index) =>
    box(
      shade(heartwood, 0.85 + 0.07 * index),
      [0, index * 0.13 - 0.05, 0],
      [0.7 - 0.15 * index, 0.13, lengthM],
      [0, 0.08 * index, 0],
    );
  return put(times(3, layer), at, [0, yaw, 0]);
}

export function blocks(at, colour = stone) {
  const block = (x, y, by) => box(shade(colour, by), [x, y, 0], [0.5, 0.35, 0.65], [0, x + y, 0]);
  return put([block(-0.29, -0.05, 0.85), block(0.29, -0.05, 0.93), block(0, 0.3, 1)], at);
}
