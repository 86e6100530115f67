// Furniture, and things that hold things. Each has its front towards +z.
import { building } from "./buildings.mjs";
import {
  around,
  bead,
  box,
  cone,
  corners,
  lathe,
  lump,
  painted,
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

const { bark, timber, heartwood, thatch, tile, iron, rust, linen, leaf, berry, whitewash, spark } =
  PALETTE;
const WEATHERED = "#8f7d66";

function coffer(wood, metal, depthM) {
  const hoop = (colour, x, widthM, out) => [
    box(colour, [x, -0.2, 0], [widthM, 0.66, depthM + 2 * out]),
    strut(
      shade(colour, 1.12),
      [x - widthM / 2 + 0.005, 0.46, 0],
      [x + widthM / 2 - 0.005, 0.46, 0],
      depthM / 2 + out,
      8,
    ),
  ];
  return [
    hoop(wood, 0, 1.1, 0),
    SIDES.map((side) => hoop(metal, side * 0.36, 0.1, 0.025)),
    box(metal, [0, 0.43, 0], [1.13, 0.05, depthM + 0.03]),
    box(thatch, [0, 0.32, depthM / 2], [0.16, 0.22, 0.08]),
  ];
}

function crate() {
  const frame = shade(WEATHERED, 0.75);
  return building([
    times(3, (index) =>
      box(shade(WEATHERED, index % 2 ? 1.05 : 1.2), [0, index * 0.26, 0], [1.02, 0.26, 0.72]),
    ),
    box(frame, [0, -0.3, 0], [1.06, 0.38, 0.76]),
    corners(1, 0.7, (x, z) => box(frame, [x, 0, z], [0.11, 0.8, 0.11])),
    SIDES.map((side) => strut(frame, [-0.48, 0.1, side * 0.35], [0.48, 0.72, side * 0.35], 0.06)),
    box(WEATHERED, [0, 0.78, 0.05], [1.1, 0.04, 0.25], [0, 0.25, 0]),
  ]);
}

function fence() {
  const picket = (index) => {
    const x = (index - 2) * 0.42;
    return [
      box(whitewash, [x, 0.05, 0.05], [0.2, 0.75, 0.04]),
      wedge(whitewash, [x, 0.8, 0.05], [0.2, 0.14, 0.04]),
    ];
  };
  const rail = (y) => box(shade(whitewash, 0.85), [0, y, 0], [2.3, 0.1, 0.06]);
  return building([
    SIDES.map((side) => box(bark, [side * 1.13, -1, 0], [0.14, 2, 0.16])),
    painted(times(5, picket), rail(0.22), rail(0.6)),
  ]);
}

function lamp() {
  return building([
    post(PALETTE.darkStone, [0, -1, 0], 0.18, 1.25, 4),
    post(bark, [0, 0.25, 0], 0.07, 1.6, 4),
    post(iron, [0, 1.82, 0], 0.15, 0.05, 4),
    lathe(spark, 4, [
      [0.12, 1.87],
      [0.19, 2.2],
    ]),
    cone(iron, [0, 2.2, 0], 0.27, 0.2, 4),
  ]);
}

function cart() {
  const wheel = (side) => {
    const rim = around(8, 0.37, 0, (at, _, yaw) => box(bark, at, [0.34, 0.09, 0.08], [0, yaw, 0]));
    const spokes = times(2, (index) =>
      box(heartwood, [0, 0.02, 0], [0.06, 0.05, 0.72], [0, (index * Math.PI) / 2 + 0.8, 0]),
    );
    return put([rim, spokes], [side * 0.6, 0.41, -0.15], [0, 0, (-side * Math.PI) / 2]);
  };
  const flank = (side) => [
    box(timber, [side * 0.5, 0.5, 0], [0.06, 0.42, 1.7], [0, 0, -side * 0.1]),
    box(shade(timber, 0.9), [0, 0.5, side * 0.8], [1.02, 0.38, 0.06]),
    strut(bark, [side * 0.4, 0.42, -0.8], [side * 0.4, 0.5, 0.85], 0.05),
    strut(bark, [side * 0.4, 0.5, 0.83], [side * 0.4, 0.85, 1.5], 0.05),
    strut(bark, [side * 0.4, 0.5, 0.7], [side * 0.4, 0.04, 0.75], 0.04),
    wheel(side),
  ];
  return building([
    box(heartwood, [0, 0.48, 0], [1, 0.07, 1.65]),
    strut(iron, [-0.72, 0.41, -0.15], [0.72, 0.41, -0.15], 0.06),
    strut(heartwood, [-0.46, 0.84, 1.48], [0.46, 0.84, 1.48], 0.04),
    SIDES.map(flank),
  ]);
}

function pack() {
  return building([
    lathe(berry, 6, [
      [0.24, -0.1],
      [0.38, 0.2],
      [0.28, 0.44],
      [0.07, 0.55],
    ]),
    post(linen, [0, 0.5, 0], 0.11, 0.07, 5),
    SIDES.map((side) =>
      cone(berry, [side * 0.16, 0.74, 0], 0.1, 0.26, 4, [0, 0, Math.PI - side * 0.7]),
    ),
    strut(PALETTE.coat, [-0.35, 0.12, 0.36], [0.35, 0.12, 0.36], 0.13, 6),
    bead(spark, [0, 1.05, 0], 0.11),
  ]);
}

function board() {
  const notice = ([x, y, width, height, roll]) =>
    put(
      [
        panel(linen, [0, 0, 0], [width, height]),
        times(3, (row) => panel(bark, [0, (row + 1) * height * 0.2, 0.008], [width * 0.65, 0.025])),
        panel(berry, [0, height - 0.07, 0.008], [0.05, 0.05]),
      ],
      [x, y, 0.055],
      [0, 0, roll],
    );
  const notices = [
    [-0.58, 1.15, 0.45, 0.6, 0.06],
    [0, 1.25, 0.5, 0.55, -0.04],
    [0.57, 1.02, 0.42, 0.5, -0.1],
  ].map(notice);
  return building([
    SIDES.map((side) => box(bark, [side * 1, -1, 0], [0.18, 3.05, 0.18])),
    box(timber, [0, 0.9, 0], [1.9, 1.05, 0.08]),
    box(bark, [0, 0.82, 0], [1.9, 0.1, 0.14]),
    put(wedge(tile, [0, 0, 0], [0.7, 0.3, 2.5]), [0, 2, 0], [0, Math.PI / 2, 0]),
    notices,
    put(notices, [0, 0, 0], [0, Math.PI, 0]),
  ]);
}

export const PROPS = {
  strongbox: building(coffer(timber, iron, 0.68)),
  chest: building([
    coffer(WEATHERED, rust, 0.72),
    lump(leaf, [-0.48, -0.1, 0.3], 0.24, 0.4, randomFrom(1), 5),
  ]),
  crate: crate(),
  fence: fence(),
  lamp: lamp(),
  cart: cart(),
  pack: pack(),
  board: board(),
};
