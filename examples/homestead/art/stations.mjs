// Where a survivor makes things. Each is worked from +z.
import { building } from "./buildings.mjs";
import {
  around,
  bead,
  box,
  cone,
  corners,
  lathe,
  PALETTE,
  panel,
  post,
  put,
  shade,
  SIDES,
  strut,
  times,
} from "./shapes.mjs";

const { bark, timber, heartwood, tile, clay, stone, darkStone, iron, linen, coat } = PALETTE;
const { berry, pitch, spark, flame } = PALETTE;

export function fire(at, heightM) {
  const tongue = (from, index, yaw) =>
    cone(flame, from, 0.22 * heightM, (0.6 + 0.12 * (index % 2)) * heightM, 3, [0.12, yaw, 0]);
  return put(
    [cone(spark, [0, 0, 0], 0.3 * heightM, heightM, 4), around(4, 0.2 * heightM, 0, tongue)],
    at,
  );
}

function campfire() {
  const kerb = (at, index, yaw) =>
    box(
      index % 2 ? stone : darkStone,
      at,
      [0.36, 0.42 + 0.04 * (index % 3), 0.24],
      [-0.15, yaw + 0.15, 0],
    );
  const log = (at) => strut(bark, at, [-0.1 * at[0], 0.3, -0.1 * at[2]], 0.08);
  return building([
    post(pitch, [0, -0.3, 0], 0.55, 0.34, 8),
    around(8, 0.6, -0.28, kerb),
    around(3, 0.5, 0.06, log),
    fire([0, 0.08, 0], 0.75),
  ]);
}

function workbench() {
  return building([
    box(heartwood, [0, 0.8, 0], [2, 0.13, 0.9]),
    corners(1.65, 0.62, (x, z) => box(bark, [x, -0.4, z], [0.14, 1.2, 0.14])),
    box(timber, [0, 0.25, 0], [1.7, 0.06, 0.62]),
    box(iron, [0.75, 0.75, 0.42], [0.24, 0.32, 0.2]),
    box(timber, [-0.35, 0.93, -0.18], [1, 0.06, 0.22], [0, 0.15, 0]),
    strut(bark, [-0.3, 0.96, 0.3], [0.15, 0.98, 0.15], 0.03),
    box(darkStone, [0.15, 0.93, 0.15], [0.12, 0.12, 0.24], [0, 0.3, 0]),
  ]);
}

function loom() {
  const roller = (y, colour, radius) => strut(colour, [-0.8, y, 0], [0.8, y, 0], radius, 5);
  const side = (x) => [
    box(bark, [x, -0.3, 0], [0.11, 2, 0.11]),
    box(bark, [x, -0.3, 0], [0.13, 0.42, 1]),
    strut(timber, [x, 0.1, -0.45], [x, 1, 0], 0.05),
  ];
  const thread = (index) => box(linen, [(index - 3) * 0.17, 0.3, 0], [0.04, 0.6, 0.02]);
  const band = (colour, index) => box(colour, [0, 0.88 + index * 0.13, 0], [1.15, 0.13, 0.04]);
  return building([
    SIDES.map((it) => side(it * 0.7)),
    roller(1.56, timber, 0.08),
    roller(0.3, timber, 0.06),
    times(7, thread),
    [berry, linen, coat, coat, linen].map(band),
    strut(heartwood, [-0.45, 0.68, 0.05], [0.35, 0.78, 0.05], 0.04),
    bead(berry, [0.35, 0.12, 0.35], 0.17),
    bead(coat, [0.05, 0.1, 0.38], 0.15),
  ]);
}

function kiln() {
  return building([
    post(darkStone, [0, -1, 0], 0.95, 1.2, 8),
    lathe(clay, 8, [
      [0.86, 0.2],
      [0.86, 0.7],
      [0.64, 1.2],
      [0.28, 1.45],
    ]),
    post(tile, [0, 0.66, 0], 0.89, 0.1, 8),
    post(tile, [0, 1.4, 0], 0.25, 0.4),
    post(pitch, [0, 1.8, 0], 0.17, 0.01),
    box(tile, [0, 0.15, 0.68], [0.8, 0.72, 0.5]),
    panel(pitch, [0, 0.22, 0.94], [0.56, 0.52]),
    fire([0, 0.22, 0.92], 0.45),
  ]);
}

function forge() {
  const hood = put(
    lathe(tile, 4, [
      [0.82, 1.15],
      [0.36, 1.55],
      [0.36, 1.85],
    ]),
    [-0.38, 0, -0.1],
    [0, Math.PI / 4, 0],
  );
  return building([
    box(darkStone, [0, -1, 0], [2, 1.08, 1.4]),
    box(stone, [-0.38, 0, -0.05], [1.18, 0.6, 1.2]),
    box(shade(tile, 0.7), [-0.38, 0.6, -0.53], [1.1, 0.56, 0.24]),
    SIDES.map((side) => box(tile, [-0.38 + side * 0.48, 0.6, -0.05], [0.16, 0.56, 0.75])),
    hood,
    box(flame, [-0.38, 0.6, 0.02], [0.76, 0.05, 0.85]),
    fire([-0.38, 0.62, 0.15], 0.45),
    post(bark, [0.64, 0, 0.2], 0.27, 0.5),
    box(iron, [0.64, 0.5, 0.2], [0.16, 0.16, 0.24]),
    box(shade(iron, 1.3), [0.64, 0.66, 0.15], [0.24, 0.13, 0.45]),
    cone(shade(iron, 1.3), [0.64, 0.72, 0.37], 0.08, 0.28, 4, [Math.PI / 2, 0, 0]),
  ]);
}

export const STATIONS = {
  campfire: campfire(),
  workbench: workbench(),
  loom: loom(),
  kiln: kiln(),
  forge: forge(),
};
