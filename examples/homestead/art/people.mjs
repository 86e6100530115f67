// The villagers: each one skin of eleven joints, in clothes of its own.
import { joint, shift, swing, turn, X, Y, Z } from "./clips.mjs";
import { box, cone, lathe, PALETTE, post, put, shade, warp } from "./shapes.mjs";

const { bark, timber, thatch, iron, linen, skin, rust, stone, darkStone, flint } = PALETTE;
const { leaf, darkLeaf, tile, plum, autumn, pitch, berry } = PALETTE;

const flattened = (faces) => warp(faces, ([x, y, z]) => [x, y, z * 0.7]);

function limbs(name, side, coat) {
  const limb = (colour, x, profile) => put(lathe(colour, 5, profile), [side * x, 0, 0]);
  return [
    joint(
      `${name}_arm`,
      "chest",
      [side * 0.28, 1.38, 0],
      limb(coat, 0.28, [
        [0.065, 1.1],
        [0.085, 1.38],
        [0.04, 1.45],
      ]),
    ),
    joint(
      `${name}_forearm`,
      `${name}_arm`,
      [side * 0.28, 1.13, 0],
      limb(linen, 0.28, [
        [0.055, 0.9],
        [0.062, 1.15],
      ]),
      limb(skin, 0.28, [
        [0.035, 0.77],
        [0.055, 0.9],
      ]),
    ),
    joint(
      `${name}_thigh`,
      "hips",
      [side * 0.11, 0.88, 0],
      limb(iron, 0.11, [
        [0.08, 0.46],
        [0.105, 0.9],
      ]),
    ),
    joint(
      `${name}_shin`,
      `${name}_thigh`,
      [side * 0.11, 0.48, 0],
      limb(bark, 0.11, [
        [0.065, 0.05],
        [0.088, 0.5],
      ]),
      box(bark, [side * 0.11, 0, 0.05], [0.14, 0.1, 0.28]),
    ),
  ];
}

/** `worn` has more faces for some of the joints, by name. */
function person(coat, worn, clips = CLIPS) {
  const nodes = [
    joint(
      "hips",
      undefined,
      [0, 0.92, 0],
      flattened(
        lathe(shade(coat, 0.85), 8, [
          [0.29, 0.7],
          [0.22, 1],
        ]),
      ),
      flattened(post(bark, [0, 0.97, 0], 0.235, 0.07, 8)),
    ),
    joint(
      "chest",
      "hips",
      [0, 1, 0],
      flattened(
        lathe(coat, 8, [
          [0.21, 1],
          [0.26, 1.38],
          [0.1, 1.47],
        ]),
      ),
      lathe(rust, 6, [
        [0.15, 1.41],
        [0.11, 1.51],
      ]),
    ),
    joint(
      "head",
      "chest",
      [0, 1.48, 0],
      lathe(skin, 8, [
        [0.08, 1.49],
        [0.14, 1.56],
        [0.14, 1.74],
      ]),
      ...[-0.055, 0.055].map((x) => box(iron, [x, 1.62, 0.11], [0.03, 0.04, 0.03])),
    ),
    ...limbs("left", 1, coat),
    ...limbs("right", -1, coat),
  ];
  for (const node of nodes) node.faces.push(...(worn[node.name] ?? []).flat());
  return { nodes, clips, isSkinned: true };
}

function stride(name, lead, reach = 1) {
  return [
    swing(`${name}_thigh`, X, (at) => 0.6 * reach * Math.sin(at + lead) - 0.1),
    swing(`${name}_shin`, X, (at) => 0.1 + 0.9 * reach * Math.max(-Math.cos(at + lead), 0)),
    swing(`${name}_arm`, X, (at) => -0.5 * reach * Math.sin(at + lead)),
    swing(`${name}_forearm`, X, () => -0.4 * reach ** 2),
  ];
}

const both = (make) => ["left", "right"].flatMap(make);
const ARMS_DOWN = [turn("left_arm", Z, 0.12), turn("right_arm", Z, -0.12)];

const CLIPS = {
  idle: {
    seconds: 6,
    tracks: [
      swing("head", Y, (at) => 0.5 * Math.sin(at)),
      swing("chest", X, (at) => 0.025 * Math.sin(2 * at)),
      ...ARMS_DOWN,
    ],
  },
  walk: {
    seconds: 0.75,
    tracks: [
      ...stride("left", 0),
      ...stride("right", Math.PI),
      shift("hips", (at) => [0, 0.895 + 0.025 * Math.cos(2 * at), 0]),
    ],
  },
  wave: {
    seconds: 0.8,
    tracks: [
      turn("right_arm", Z, -2.2),
      swing("right_forearm", Z, (at) => 0.5 * Math.sin(at) - 0.6),
      turn("left_arm", Z, 0.12),
    ],
  },
  talk: {
    seconds: 2.6,
    tracks: [
      swing("head", X, (at) => 0.08 * Math.sin(2 * at)),
      swing("left_forearm", X, (at) => 0.35 * Math.sin(at) - 1.2),
      ...ARMS_DOWN,
    ],
  },
  work: {
    seconds: 1.2,
    tracks: [
      turn("chest", X, 0.3, 0.1, 0.05, 0.35, 0.3),
      turn("right_arm", X, -0.7, -1.6, -2, -0.6, -0.7),
      turn("right_forearm", X, -0.3, -0.7, -0.9, -0.2, -0.3),
      turn("left_arm", X, -0.6),
      turn("left_forearm", X, -0.6),
    ],
  },
  sit: {
    seconds: 7,
    tracks: [
      shift("hips", () => [0, 0.2, 0]),
      swing("head", Y, (at) => 0.4 * Math.sin(at)),
      ...both((side) => [
        turn(`${side}_thigh`, X, -2.05),
        turn(`${side}_shin`, X, 1.35),
        turn(`${side}_arm`, X, -0.7),
        turn(`${side}_forearm`, X, -0.6),
      ]),
    ],
  },
};

const RUN = {
  seconds: 0.55,
  tracks: [
    ...stride("left", 0, 1.6),
    ...stride("right", Math.PI, 1.6),
    turn("chest", X, 0.35),
    turn("head", X, -0.25),
    shift("hips", (at) => [0, 0.88 - 0.04 * Math.cos(2 * at), 0]),
  ],
};

const hat = (colour, brimM) =>
  lathe(colour, 8, [
    [brimM, 1.71],
    [0.15, 1.77],
    [0.11, 1.88],
  ]);
const cap = (colour, topM) =>
  lathe(colour, 8, [
    [0.16, 1.69],
    [0.15, 1.78],
    [0.03, topM],
  ]);
const hair = (colour) => box(colour, [0, 1.5, -0.08], [0.27, 0.24, 0.16]);
const beard = (colour) => cone(colour, [0, 1.59, 0.08], 0.11, 0.22, 5, [Math.PI - 0.3, 0, 0]);
const apron = (colour) => ({
  chest: [box(colour, [0, 1, 0.16], [0.28, 0.34, 0.04])],
  hips: [box(colour, [0, 0.55, 0.22], [0.34, 0.45, 0.03], [-0.12, 0, 0])],
});

/** In the right hand, pointing ahead. */
function tool(lengthM, headSize) {
  const head = box(iron, [-0.28, 0.87 - headSize[1] * 0.7, lengthM - 0.12], headSize);
  return [post(timber, [-0.28, 0.83, -0.1], 0.022, lengthM, 4, [Math.PI / 2, 0, 0]), head];
}

export const PEOPLE = {
  survivor: person(PALETTE.coat, {
    head: [hat(thatch, 0.32)],
    chest: [box(timber, [0, 1.02, -0.24], [0.32, 0.38, 0.18])],
  }),
  gardener: person(leaf, {
    ...apron(linen),
    head: [cap(timber, 1.83), hair(stone), beard(linen)],
    right_forearm: tool(0.8, [0.16, 0.18, 0.03]),
  }),
  hunter: person(darkLeaf, {
    head: [cap(darkLeaf, 1.98), hair(rust)],
    chest: [
      flattened(
        lathe(darkStone, 7, [
          [0.38, 1.27],
          [0.3, 1.44],
          [0.12, 1.52],
        ]),
      ),
      post(bark, [0.12, 0.95, -0.24], 0.07, 0.6, 5, [0, 0, 0.4]),
      cone(linen, [-0.17, 1.66, -0.24], 0.07, 0.22, 4, [Math.PI, 0, 0.4]),
    ],
  }),
  smith: person(tile, {
    ...apron(bark),
    head: [
      cap(flint, 1.8),
      hair(flint),
      post(flint, [0, 1.76, -0.12], 0.08, 0.12, 5, [-0.7, 0, 0]),
    ],
    right_forearm: tool(0.45, [0.1, 0.2, 0.1]),
  }),
  pedlar: person(plum, {
    head: [
      hat(plum, 0.27),
      beard(bark),
      cone(autumn, [0.12, 1.78, 0], 0.05, 0.36, 4, [-0.5, 0, -0.4]),
    ],
    chest: [
      box(timber, [0, 0.9, -0.34], [0.48, 0.66, 0.34]),
      post(linen, [0.32, 1.66, -0.34], 0.11, 0.64, 6, [0, 0, Math.PI / 2]),
    ],
  }),
  trader: person(autumn, {
    ...apron(linen),
    head: [
      lathe(berry, 8, [
        [0.15, 1.7],
        [0.21, 1.8],
        [0.08, 1.89],
      ]),
      hair(bark),
      box(bark, [0, 1.56, 0.125], [0.15, 0.03, 0.04]),
    ],
    left_thigh: [
      put(
        lathe(thatch, 5, [
          [0.05, 0.72],
          [0.09, 0.8],
          [0.02, 0.93],
        ]),
        [0.24, 0, 0.14],
      ),
    ],
  }),
  thief: person(
    shade(flint, 0.75),
    {
      head: [
        put(
          lathe(shade(flint, 0.6), 6, [
            [0.23, 1.44],
            [0.2, 1.76],
            [0, 1.97],
          ]),
          [0, 0, -0.07],
          [0, Math.PI / 6, 0],
        ),
        box(pitch, [0, 1.49, 0.08], [0.2, 0.11, 0.14]),
      ],
      chest: [
        put(
          lathe(timber, 6, [
            [0.16, 0],
            [0.3, 0.2],
            [0.24, 0.46],
            [0.05, 0.62],
            [0.12, 0.74],
          ]),
          [0.05, 0.9, -0.44],
          [0.25, 0, 0.3],
        ),
      ],
    },
    { idle: CLIPS.idle, walk: CLIPS.walk, run: RUN },
  ),
  watchman: person(PALETTE.coat, {
    head: [hat(darkStone, 0.22), beard(rust)],
    right_forearm: [
      post(timber, [-0.28, 0.35, -0.29], 0.022, 1.8, 4, [0.55, 0, 0]),
      cone(stone, [-0.28, 1.87, 0.64], 0.055, 0.26, 4, [0.55, 0, 0]),
    ],
  }),
};
