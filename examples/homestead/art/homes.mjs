// A survivor's home, as it grows. Each has its door towards +z, and takes its owner's colour.
import { building, litWindow, roof } from "./buildings.mjs";
import {
  box,
  corners,
  painted,
  PALETTE,
  panel,
  post,
  put,
  shade,
  SIDES,
  strut,
  times,
  warp,
  wedge,
} from "./shapes.mjs";

const { bark, timber, thatch, tile, stone, darkStone, leaf, berry, whitewash, pitch, spark } =
  PALETTE;

/** Walls of lapped boards, which rise from y 0. */
function boards([width, height, depth], count) {
  const board = (index) => {
    const [isProud, highM] = [index % 2 === 0, height / count];
    const out = isProud ? 0.05 : 0;
    return box(
      shade(whitewash, isProud ? 1 : 0.85),
      [0, index * highM, 0],
      [width + out, highM, depth + out],
    );
  };
  return painted(times(count, board));
}

function door(at) {
  const leafOfDoor = painted(box(shade(whitewash, 0.72), [0, 0, 0], [0.9, 1.85, 0.2]));
  const brace = (y) => panel(bark, [0, y, 0.11], [0.9, 0.1]);
  return put(
    [
      box(bark, [0, 0, 0], [1.14, 1.98, 0.14]),
      leafOfDoor,
      brace(0.35),
      brace(1.4),
      box(thatch, [0.3, 0.9, 0.1], [0.08, 0.08, 0.1]),
    ],
    at,
  );
}

function tent() {
  const strip = (index) =>
    wedge(shade(whitewash, index % 2 ? 0.88 : 1), [0, 0.08, (index - 2) * 0.56], [2.9, 2.05, 0.56]);
  const flap = (side) => {
    const points = [
      [0, 1.65, 1.43],
      [side * 0.55, 0.08, 1.43],
      [side * 0.95, 0.4, 1.6],
    ];
    return [points, points.toReversed()].map((it) => ({
      points: it,
      colour: shade(whitewash, 0.8),
    }));
  };
  const poles = (z) =>
    SIDES.map((side) => strut(bark, [side * 1.5, 0, z], [-side * 0.2, 2.42, z], 0.055));
  return building([
    box(shade(timber, 0.8), [0, -1, 0], [3, 1.08, 3]),
    painted(times(5, strip), SIDES.map(flap)),
    wedge(pitch, [0, 0.08, 1.4], [1.1, 1.57, 0.04]),
    SIDES.map((side) => poles(side * 1.43)),
    strut(timber, [0, 2.17, -1.65], [0, 2.17, 1.8], 0.055),
    post(spark, [0, 1.82, 1.7], 0.1, 0.2, 4),
    post(bark, [0, 2.02, 1.7], 0.05, 0.12, 4),
  ]);
}

function shack() {
  const SLOPE = 0.2;
  const topAt = (x) => 2.65 + SLOPE * x;
  const eaves = warp(box(whitewash, [0, 0, 0], [3.7, 1, 3.7]), ([x, y, z]) => [
    x,
    y ? topAt(x) : 2.2,
    z,
  ]);
  const plank = (index) =>
    box(
      shade(thatch, index % 2 ? 0.85 : 0.97),
      [(index - 2) * 0.88, 2.65, 0.1],
      [0.88, 0.16 + 0.05 * (index % 2), 4.5 + 0.15 * (index % 2)],
      [-Math.atan(SLOPE), 0, 0],
    );
  return building([
    box(darkStone, [0, -1, 0], [4, 1.15, 4]),
    boards([3.7, 2.2, 3.7], 5),
    painted(eaves),
    corners(3.7, 3.7, (x, z) => box(bark, [x, 0, z], [0.22, topAt(x), 0.22])),
    put(times(5, plank), [0, 0, 0], [0, Math.PI / 2, 0]),
    door([-0.7, 0.15, 1.87]),
    litWindow([0.85, 1.1, 1.87], 0),
    SIDES.map((side) => litWindow([side * 1.87, 1.1, 0], Math.PI / 2)),
    post(PALETTE.iron, [-1, 2.4, -0.6], 0.13, 1, 5),
  ]);
}

function cabin() {
  const [width, height, depth, rise] = [5.1, 2.7, 4.6, 1.6];
  const flowers = (x) => [
    box(leaf, [x, 0.95, 2.45], [0.85, 0.2, 0.2]),
    SIDES.map((side) => post(berry, [x + side * 0.22, 1.1, 2.5], 0.09, 0.1, 3)),
  ];
  return building([
    box(darkStone, [0, -1, 0], [5.5, 1.4, 5]),
    box(stone, [0, -1, 2.65], [1.5, 1.2, 0.5]),
    boards([width, height, depth], 7),
    painted(wedge(whitewash, [0, height, 0], [width, rise, depth])),
    box(bark, [0, height - 0.1, 0], [width + 0.14, 0.18, depth + 0.14]),
    corners(width, depth, (x, z) => box(bark, [x, 0.4, z], [0.28, height - 0.4, 0.28])),
    roof(tile, height, [width, rise, depth]),
    box(stone, [1.5, 3, -1], [0.7, 1.8, 0.7]),
    box(darkStone, [1.5, 4.8, -1], [0.85, 0.15, 0.85]),
    door([0, 0.4, 2.32]),
    litWindow([0, 3, 2.3], 0),
    SIDES.map((side) => [
      litWindow([side * 1.55, 1.25, 2.32], 0),
      flowers(side * 1.55),
      litWindow([side * 2.57, 1.25, 0], Math.PI / 2),
    ]),
  ]);
}

export const HOMES = { tent: tent(), shack: shack(), cabin: cabin() };
