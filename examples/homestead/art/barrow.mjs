// The wolves' den, the barrow, and what is in it. Keys and gates are pale, for a look to tint.
import { building } from "./buildings.mjs";
import { shift, turn, X, Y } from "./clips.mjs";
import {
  around,
  bead,
  box,
  cone,
  lathe,
  lump,
  PALETTE,
  post,
  put,
  randomFrom,
  shade,
  SIDES,
  times,
} from "./shapes.mjs";

const { bark, timber, thatch, stone, darkStone, iron, leaf, linen, pitch, spark } = PALETTE;

function den(random) {
  const bone = (at, _, yaw) =>
    post(linen, [at[0], 0.04, at[2] + 4], 0.04, 0.6, 4, [1.5, 3 * yaw, 0]);
  const rocks = [
    lump(darkStone, [0, -0.5, -1.6], 3, 4, random),
    ...SIDES.map((side) =>
      lump(shade(darkStone, 0.9), [side * 2.1, -0.5, 0.7], 1.4, 2.7, random, 5),
    ),
    box(stone, [0, 1.6, 0.8], [3.8, 0.5, 2.2], [0, 0.1, 0.08]),
    box(pitch, [0, -0.2, 0.7], [2.4, 1.9, 1.4]),
  ];
  return building([rocks, around(4, 1.3, 0, bone)], rocks);
}

/** Its doorway is 6 m ahead of its middle. */
function mound(random) {
  const hill = lathe(shade(leaf, 1.05), 11, [
    [6.8, -0.8],
    [5.6, 2.4],
    [3.4, 4.4],
    [0, 5.1],
  ]);
  const porch = [
    box(darkStone, [0, -0.4, 4.4], [3.4, 3.3, 2.6]),
    ...SIDES.map((side) =>
      box(stone, [side * 1.55, -0.4, 6.1], [0.9, 3.2, 1.2], [0, 0, side * 0.04]),
    ),
    box(shade(stone, 0.92), [0, 2.7, 5.6], [4.6, 0.7, 2.6]),
  ];
  const menhir = ([x, y, z], _, yaw) =>
    z > 8
      ? []
      : box(
          shade(stone, 0.8 + 0.2 * random()),
          [x, y, z],
          [0.9, 1.7 + 1.2 * random(), 0.55],
          [0.2 * random() - 0.1, yaw, 0],
        );
  const solid = [put(hill, [0, 0, -1]), ...porch, around(12, 9, -0.4, menhir)];
  const torch = (side) => [
    post(bark, [side * 1.55, 1.5, 6.75], 0.05, 0.5, 4, [0.3, 0, 0]),
    cone(spark, [side * 1.55, 1.95, 6.9], 0.13, 0.4, 4),
  ];
  return building([solid, SIDES.map(torch)]);
}

function portal() {
  const motes = around(5, 0.7, 1.4, ([x, y, z]) => bead(spark, [x, y + z, 0.3], 0.05));
  return {
    nodes: [
      { name: "dark", faces: box(pitch, [0, -0.2, 0], [2.3, 2.95, 0.4]) },
      { name: "motes", faces: motes },
    ],
    clips: {
      drift: {
        seconds: 5,
        tracks: [shift("motes", (at) => [0.1 * Math.cos(at), 0.2 * Math.sin(at), 0])],
      },
    },
  };
}

function rope() {
  const knots = times(6, (index) => bead(timber, [0, 0.6 + index * 0.6, 0], 0.09));
  const faces = [post(thatch, [0, 0.3, 0], 0.04, 3.7, 5), ...knots].flat();
  const sway = [0, 0.03, 0.04, 0.03, 0, -0.03, -0.04, -0.03, 0];
  return {
    nodes: [
      { name: "hole", faces: post(spark, [0, 3.9, 0], 0.6, 0.08, 8) },
      { name: "rope", at: [0, 4, 0], faces },
    ],
    clips: { sway: { seconds: 4, tracks: [turn("rope", X, ...sway)] } },
  };
}

function key() {
  const bow = around(6, 0.16, 0, (at, _, yaw) => box(linen, at, [0.24, 0.07, 0.07], [0, yaw, 0]));
  const faces = [
    put(bow, [0, 1.55, -0.035], [Math.PI / 2, 0, 0]),
    box(linen, [0, 0.85, 0], [0.07, 0.54, 0.07]),
    ...[0.87, 1.02].map((y) => box(linen, [0.11, y, 0], [0.17, 0.08, 0.06])),
  ].flat();
  const spin = turn("key", Y, ...times(5, (quarter) => (quarter * Math.PI) / 2));
  return {
    nodes: [
      {
        name: "plinth",
        faces: lathe(darkStone, 6, [
          [0.4, 0],
          [0.22, 0.45],
          [0.34, 0.6],
        ]),
      },
      { name: "key", faces },
    ],
    clips: {
      hover: { seconds: 3, tracks: [spin, shift("key", (at) => [0, 0.06 * Math.sin(at), 0])] },
    },
  };
}

function gate() {
  const faces = [
    ...times(7, (index) => post(stone, [(index - 3) * 0.42, 0, 0], 0.06, 4, 4)),
    ...[0.5, 2.3, 3.4].map((y) => box(stone, [0, y, 0], [3, 0.14, 0.16])),
    box(linen, [0, 1.05, 0], [0.7, 0.8, 0.24]),
    box(pitch, [0, 1.22, 0], [0.08, 0.25, 0.27]),
    box(pitch, [0, 1.45, 0], [0.18, 0.18, 0.27]),
  ].flat();
  const lowered = (...depthsM) => [["bars", "translation", depthsM.map((m) => [0, -m, 0])]];
  return {
    nodes: [{ name: "bars", faces }],
    // It stays down for longer than it lasts, so that the loop is never seen.
    clips: {
      shut: { seconds: 1, tracks: lowered(0, 0) },
      sink: { seconds: 3, tracks: lowered(0, 4.1, 4.1, 4.1) },
    },
  };
}

function hoard() {
  const bands = (y, heightM) =>
    SIDES.map((side) => box(thatch, [side * 0.45, y, 0], [0.12, heightM, 0.94]));
  const lid = [
    box(bark, [0, 0.6, 0], [1.4, 0.16, 0.9]),
    box(bark, [0, 0.76, 0], [1.4, 0.12, 0.6]),
    ...bands(0.59, 0.2),
    box(spark, [0, 0.5, 0.46], [0.18, 0.24, 0.05]),
  ];
  const body = [
    box(shade(bark, 1.2), [0, 0, 0], [1.4, 0.6, 0.9]),
    ...bands(0, 0.58),
    box(iron, [0, 0.6, 0], [1.25, 0.01, 0.75]),
    ...around(5, 0.25, 0.61, (at) => [post(spark, at, 0.07, 0.03)]),
  ];
  const tilted = (radians) => ({ seconds: 1, tracks: [turn("lid", X, radians)] });
  return {
    nodes: [
      { name: "body", faces: body.flat() },
      { name: "lid", at: [0, 0.6, -0.45], faces: lid.flat() },
    ],
    clips: { shut: tilted(0), open: tilted(-1.9) },
  };
}

export const BARROW = {
  den: den(randomFrom(5)),
  mound: mound(randomFrom(6)),
  portal: portal(),
  rope: rope(),
  key: key(),
  gate: gate(),
  hoard: hoard(),
};
