// What the survivors build together, once it is finished. Each has its front towards +z.
import { building, litWindow, roof } from "./buildings.mjs";
import {
  box,
  cone,
  corners,
  lump,
  PALETTE,
  panel,
  post,
  put,
  randomFrom,
  shade,
  SIDES,
  strut,
  times,
  wedge,
} from "./shapes.mjs";
import { fire } from "./stations.mjs";
import { barrel, crate, logs, sack } from "./stores.mjs";

const { bark, timber, heartwood, thatch, tile, stone, darkStone, flint, iron, linen } = PALETTE;
const { coat, berry, leaf, carrot, plum, pitch, spark } = PALETTE;
const ACROSS = [0, Math.PI / 2, 0];

export const footing = (width, depth) => box(darkStone, [0, -1, 0], [width, 1.25, depth]);

/** Legs that lean in to the lookout's deck, with `storeys` of the three braced. */
export function trestle(colour, storeys) {
  const at = (side, level) => [side * (1.5 - 0.13 * level), 0.25 + 2.3 * level, 1.5 - 0.13 * level];
  const face = [
    strut(colour, at(1, 0), at(1, storeys), 0.17),
    times(storeys, (level) => [
      strut(timber, at(level % 2 ? 1 : -1, level), at(level % 2 ? -1 : 1, level + 1), 0.08),
      strut(timber, at(-1, level + 1), at(1, level + 1), 0.09),
    ]),
  ];
  return times(4, (quarter) => put(face, [0, 0, 0], [0, (quarter * Math.PI) / 2, 0]));
}

export function ladder([x, y, z], [topY, topZ]) {
  const count = Math.round((topY - y) / 0.55);
  const rung = (index) => {
    const part = (index + 0.5) / count;
    return box(heartwood, [x, y + part * (topY - y), z + part * (topZ - z)], [0.55, 0.06, 0.06]);
  };
  return [
    SIDES.map((side) =>
      strut(heartwood, [x + side * 0.28, y, z], [x + side * 0.28, topY, topZ], 0.05),
    ),
    times(count, rung),
  ];
}

function workshop() {
  const [width, height, depth, rise] = [6.6, 2.9, 4.4, 1.4];
  const sign = [
    box(thatch, [0, 0, 0], [0.9, 0.8, 0.08]),
    panel(bark, [0, 0.1, 0.05], [0.1, 0.5]),
    panel(iron, [0, 0.48, 0.06], [0.5, 0.2]),
  ];
  return building([
    footing(7, 5),
    box(linen, [0, 0, 0], [width, height, depth]),
    box(tile, [0, 0, 0], [width + 0.1, 1, depth + 0.1]),
    put(
      [
        wedge(linen, [0, height, 0], [depth, rise, width]),
        roof(coat, height, [depth, rise, width]),
      ],
      [0, 0, 0],
      ACROSS,
    ),
    corners(width, depth, (x, z) => box(bark, [x, 0, z], [0.3, height, 0.3])),
    box(bark, [0, height - 0.2, 0], [width + 0.16, 0.2, depth + 0.16]),
    box(bark, [-1.3, 0.25, 2.2], [2.7, 2.2, 0.24]),
    panel(pitch, [-1.3, 0.25, 2.33], [2.3, 2]),
    box(stone, [-1.8, 0.25, 2.35], [1, 0.6, 0.3]),
    fire([-1.8, 0.85, 2.33], 0.75),
    barrel([-0.65, 0.25, 2.3]),
    put(sign, [0.8, 1.4, 2.25]),
    litWindow([2.2, 1.35, 2.2], 0),
    SIDES.map((side) => [
      litWindow([side * 3.3, 1.35, 0], Math.PI / 2),
      litWindow([side * 1.5, 1.35, -2.2], 0),
    ]),
    box(tile, [-2.2, 3, -0.8], [0.9, 2.1, 0.9]),
    box(darkStone, [-2.2, 5.1, -0.8], [1.1, 0.18, 1.1]),
    logs([2, 0.25, 2.5], 1.8, Math.PI / 2),
  ]);
}

function warehouse() {
  const [width, height, depth, rise] = [7.5, 3, 5.2, 1.9];
  const leafOfDoor = (side) => [
    box(tile, [side * 0.68, 0.25, 2.6], [1.3, 2.4, 0.2]),
    strut(linen, [side * 0.12, 0.35, 2.7], [side * 1.24, 2.55, 2.7], 0.07),
    strut(linen, [side * 1.24, 0.35, 2.69], [side * 0.12, 2.55, 2.69], 0.07),
  ];
  return building([
    footing(8, 6),
    times(5, (index) =>
      box(shade(timber, index % 2 ? 0.88 : 1), [0, index * 0.6, 0], [width, 0.6, depth]),
    ),
    box(stone, [0, 0, 0], [width + 0.12, 0.9, depth + 0.12]),
    wedge(shade(timber, 0.88), [0, height, 0], [width, rise, depth]),
    roof(shade(flint, 1.25), height, [width, rise, depth]),
    corners(width, depth, (x, z) => box(bark, [x, 0, z], [0.34, height, 0.34])),
    box(bark, [0, height - 0.2, 0], [width + 0.16, 0.24, depth + 0.16]),
    box(bark, [0, 0.25, 2.6], [3, 2.6, 0.16]),
    SIDES.map((side) => [
      leafOfDoor(side),
      litWindow([side * 3.75, 1.5, 0], Math.PI / 2),
      litWindow([0, 3.35, side * 2.6], 0),
    ]),
    box(bark, [0, 4.35, 3], [0.18, 0.18, 1.1]),
    crate([-2.7, 0.25, 2.75], 0.8),
    crate([-2.6, 1.05, 2.8], 0.55, 0.3),
    barrel([2.9, 0.25, 2.85]),
    sack([2.15, 0.25, 2.85]),
  ]);
}

function market(random) {
  const stripe = (index) => {
    const [colour, x] = [index % 2 ? linen : berry, (index - 4) * 0.7];
    return [
      put(wedge(colour, [0, 0, 0], [5.2, 0.8, 0.7]), [x, 2.6, 0], ACROSS),
      SIDES.map((side) => box(colour, [x, 2.38, side * 2.58], [0.7, 0.22, 0.04])),
    ];
  };
  const tray = (colour, index) => [
    box(bark, [(index - 1.5) * 1.25, 1.1, 1.9], [1, 0.12, 0.65]),
    lump(colour, [(index - 1.5) * 1.25, 1.15, 1.9], 0.36, 0.32, random, 5),
  ];
  return building([
    footing(6, 5),
    corners(5.6, 4.6, (x, z) => box(bark, [x, 0.25, z], [0.2, 2.4, 0.2])),
    times(9, stripe),
    box(timber, [0, 0.25, 1.95], [5.4, 0.75, 0.7]),
    box(heartwood, [0, 1, 1.95], [5.5, 0.1, 0.9]),
    SIDES.map((side) => [
      box(timber, [side * 2.6, 0.25, -0.3], [0.5, 0.8, 3.8]),
      post(spark, [side * 2.4, 1.95, 2.3], 0.13, 0.28, 4),
    ]),
    [carrot, leaf, thatch, berry].map(tray),
    [coat, plum, linen].map((colour, index) =>
      strut(colour, [2.35, 1.2, index * 0.35 - 0.5], [2.9, 1.2, index * 0.35 - 0.5], 0.16, 5),
    ),
    crate([-1.5, 0.25, -1.9], 0.9),
    barrel([1.6, 0.25, -1.9]),
    sack([0.7, 0.25, -1.9]),
    sack([-0.4, 0.25, -2], thatch),
  ]);
}

function lookout() {
  const DECK_M = 7.15;
  const parapet = (quarter) =>
    put(box(timber, [0, DECK_M, 1.5], [3, 0.95, 0.1]), [0, 0, 0], [0, (quarter * Math.PI) / 2, 0]);
  return building([
    footing(3.5, 3.5),
    trestle(bark, 3),
    ladder([0, 0.25, 1.7], [DECK_M, 1.3]),
    box(bark, [0, DECK_M - 0.1, 0], [3.3, 0.22, 3.3]),
    times(4, parapet),
    corners(3, 3, (x, z) => box(bark, [x, DECK_M, z], [0.18, 1.9, 0.18])),
    cone(tile, [0, 9, 0], 2.7, 1.2, 4, [0, Math.PI / 4, 0]),
    post(spark, [0, 8.3, 0], 0.28, 0.5, 4),
    post(bark, [0, 10, 0], 0.04, 1.1, 4),
    box(berry, [0.42, 10.6, 0], [0.8, 0.45, 0.03]),
  ]);
}

export const COMMONS = {
  workshop: workshop(),
  warehouse: warehouse(),
  market: market(randomFrom(2)),
  lookout: lookout(),
};
