// What grows and lies about the land.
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
} from "./shapes.mjs";

const { bark, timber, heartwood, stone, darkStone, flint, iron, rust, clay } = PALETTE;
const { leaf, paleLeaf, darkLeaf, autumn, thatch, linen, berry, flax } = PALETTE;

/** Something to gather: the clip `spent` shrinks its crop away. */
function source(lasting, crop) {
  const sized = (size) => {
    const scale = [size, size, size];
    return { seconds: 1, tracks: [["crop", "scale", [scale, scale]]] };
  };
  const nodes = [
    { name: "lasting", faces: lasting.flat() },
    { name: "crop", faces: crop.flat() },
  ];
  return { nodes, clips: { whole: sized(1), spent: sized(0.001) } };
}

function tree(colour, trunkM, crown) {
  const stump = lathe(colour, 5, [
    [0.55, -0.6],
    [0.33, 0.45],
  ]);
  stump.at(-1).colour = heartwood;
  return source(
    [stump],
    [
      lathe(colour, 5, [
        [0.33, 0.45],
        [0.18, trunkM],
      ]),
      ...crown,
    ],
  );
}

const MAKERS = {
  oak: (random) =>
    tree(bark, 3.6, [
      lump(leaf, [0, 3, 0], 2.3, 3.6, random),
      lump(shade(leaf, 0.88), [1.6, 2.5, 0.6], 1.5, 2.1, random, 5),
      lump(paleLeaf, [-1.3, 3.3, -0.7], 1.6, 2.3, random, 5),
    ]),
  birch: (random) =>
    tree(linen, 4, [
      lump(autumn, [0, 3, 0], 1.5, 4, random),
      lump(thatch, [0.8, 2.6, 0.4], 1.1, 2, random, 5),
    ]),
  pine: (random) => {
    const tier = (level) => {
      const [y, colour] = [2 + level * 1.55, shade(darkLeaf, 0.92 + level * 0.09)];
      return lathe(
        colour,
        6,
        [
          [2.2 - level * 0.42, y],
          [0, y + 2.9],
        ],
        random,
      );
    };
    return tree(bark, 2.4, [0, 1, 2, 3].map(tier));
  },
  boulder: (random) =>
    source(
      [lump(shade(darkStone, 0.85), [0, -0.6, 0], 1.25, 0.85, random, 5)],
      [
        lump(darkStone, [0, -0.3, 0], 0.95, 1.65, random, 5),
        lump(stone, [0.7, -0.2, 0.4], 0.5, 0.8, random, 4),
      ],
    ),
  ore: (random) => {
    const profile = [
      [0.7, -0.3],
      [0.88, 0.2],
      [0.86, 0.36],
      [0.7, 0.72],
      [0.62, 0.86],
      [0.36, 1.15],
      [0, 1.22],
    ];
    const rock = lathe(shade(flint, 1.15), 6, profile, random);
    // The thin bands of the profile are the veins.
    for (const band of [1, 3]) {
      for (const face of rock.slice(6 * band, 6 * band + 6)) face.colour = shade(rust, 1.2);
    }
    return source(
      [lump(shade(flint, 0.9), [0, -0.6, 0], 1.2, 0.85, random, 5)],
      [put(rock, [0, 0, 0], [0.15, 0, 0.3]), lump(rust, [0.65, -0.1, 0.4], 0.36, 0.6, random, 4)],
    );
  },
  clay: (random) =>
    source(
      [lump(shade(clay, 0.7), [0, -0.4, 0], 1.05, 0.52, random, 7)],
      [
        lathe(
          shade(clay, 0.88),
          7,
          [
            [0.78, -0.1],
            [0.66, 0.26],
          ],
          random,
        ),
        lump(clay, [-0.08, 0.15, -0.1], 0.52, 0.45, random),
        lump(shade(clay, 1.12), [0.45, 0.1, 0.35], 0.24, 0.32, random, 5),
      ],
    ),
  bush: (random) => ({
    nodes: [
      {
        name: "bush",
        faces: [
          lump(leaf, [0, -0.2, 0], 0.8, 1.2, random, 5),
          lump(paleLeaf, [0.6, -0.2, 0.3], 0.5, 0.8, random, 4),
        ].flat(),
      },
    ],
  }),
  bramble: (random) =>
    source(
      [lump(darkLeaf, [0, -0.15, 0], 0.62, 1.1, random)],
      [
        around(8, 0.53, 0.3, ([x, y, z], index) =>
          bead(berry, [x, y + (index % 2) * 0.22, z], 0.11),
        ),
      ],
    ),
  flax: () => {
    const stalk = (at, index, yaw) => {
      const heightM = 0.7 + (index % 3) * 0.16;
      const faces = [
        cone(paleLeaf, [0, 0, 0], 0.05, heightM, 3),
        bead(flax, [0, heightM, 0], 0.08),
      ];
      return put(faces.flat(), at, [0.22, yaw, 0]);
    };
    return source([cone(leaf, [0, -0.1, 0], 0.36, 0.32, 5)], [around(6, 0.12, 0, stalk)]);
  },
  stones: (random) =>
    source(
      [cone(stone, [0, -0.1, 0], 0.7, 0.22)],
      [
        around(3, 0.25, 0, (at, index) =>
          lump(index ? flint : linen, at, 0.15 + index * 0.04, 0.24 + index * 0.06, random, 4),
        ),
      ],
    ),
  branches: () =>
    source(
      [cone(shade(bark, 1.2), [0, -0.05, 0], 0.3, 0.1, 5)],
      [
        post(bark, [-0.2, 0.07, -0.7], 0.07, 1.5, 4, [1.55, 0.3, 0]),
        post(timber, [0.5, 0.08, -0.4], 0.055, 1.25, 4, [1.4, -0.7, 0]),
        post(bark, [-0.6, 0.05, 0], 0.05, 1.1, 4, [1.25, 1.4, 0]),
      ],
    ),
  mushrooms: () => {
    const mushroom = (at, index) => {
      const sizeM = 0.2 + index * 0.09;
      const cap = cone(rust, [0, sizeM * 0.8, 0], sizeM * 0.7, sizeM * 0.5);
      return put([...cone(linen, [0, -0.05, 0], sizeM * 0.25, sizeM * 1.2, 4), ...cap], at);
    };
    return source([cone(darkLeaf, [0, -0.05, 0], 0.5, 0.1, 5)], [around(3, 0.28, 0, mushroom)]);
  },
  wreck: () =>
    source(
      [box(iron, [0, -0.2, 0], [1.3, 0.5, 2])],
      [
        post(rust, [0, 0.7, -0.9], 0.5, 1.8, 8, [1.45, 0, 0]),
        post(iron, [0, 1.1, 0.5], 0.13, 0.8, 6, [0.2, 0, 0.2]),
        post(iron, [0.8, 0.55, -0.4], 0.65, 0.14, 10, [0, 0, 1.4]),
        post(rust, [-0.65, 0.35, 0.4], 0.45, 0.14, 10, [0, 0, 1.4]),
      ],
    ),
};

export const WILDS = Object.fromEntries(
  Object.entries(MAKERS).map(([name, make]) => [name, make(randomFrom(name.length))]),
);
