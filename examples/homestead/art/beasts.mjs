// The wolf, the deer and the rat.
import { shift, swing, turn, X, Y } from "./clips.mjs";
import { beast, bite, LEGS, trunk } from "./quadruped.mjs";
import { bead, cone, PALETTE, post, shade } from "./shapes.mjs";

const { fur, fawn, bark, heartwood, linen, pitch, skin, spark, berry } = PALETTE;
const SIDES = [-1, 1];

const pair = (make) => SIDES.flatMap(make);

const wolf = beast(
  {
    colour: fur,
    backM: 0.68,
    strideS: 0.55,
    legs: { apartM: 0.13, alongM: 0.38, thickM: 0.058, foot: linen },
    body: [
      trunk(
        fur,
        [0, 0.72, 0],
        [
          [0.1, -0.58],
          [0.19, -0.4],
          [0.17, -0.1],
          [0.26, 0.28],
          [0.17, 0.52],
        ],
      ),
      trunk(
        shade(fur, 0.68),
        [0, 0.84, 0],
        [
          [0.04, -0.52],
          [0.12, -0.2],
          [0.19, 0.25],
          [0.1, 0.45],
        ],
      ),
    ],
    neck: {
      at: [0, 0.78, 0.38],
      parts: [
        trunk(
          shade(fur, 1.12),
          [0, 0.78, 0.38],
          [
            [0.2, -0.05],
            [0.25, 0.1],
            [0.14, 0.36],
          ],
          0.55,
        ),
        cone(linen, [0, 0.86, 0.66], 0.15, 0.38, 5, [Math.PI + 0.45, 0, 0]),
      ],
    },
    head: {
      at: [0, 0.97, 0.64],
      parts: [
        trunk(
          fur,
          [0, 0, 0],
          [
            [0.11, -0.08],
            [0.17, 0.05],
            [0.1, 0.2],
          ],
        ),
        trunk(
          linen,
          [0, -0.04, 0],
          [
            [0.09, 0.15],
            [0.05, 0.38],
          ],
        ),
        bead(pitch, [0, -0.01, 0.38], 0.04),
        pair((side) =>
          cone(shade(fur, 0.68), [side * 0.08, 0.09, 0.01], 0.065, 0.19, 4, [0, 0, -side * 0.2]),
        ),
        pair((side) => bead(spark, [side * 0.085, 0.055, 0.155], 0.026)),
      ],
    },
    tail: {
      at: [0, 0.78, -0.54],
      parts: [
        trunk(
          shade(fur, 0.8),
          [0, 0, 0],
          [
            [0, -0.6],
            [0.1, -0.34],
            [0.04, 0.03],
          ],
          0.7,
        ),
      ],
    },
  },
  {
    bite: bite(0.68),
    howl: {
      seconds: 1,
      tracks: [turn("neck", X, -0.55), swing("head", X, (at) => 0.05 * Math.sin(at) - 0.6)],
    },
    lie: {
      seconds: 5,
      tracks: [
        shift("body", (at) => [0, 0.2 + 0.008 * Math.sin(2 * at), 0]),
        swing("neck", Y, (at) => 0.3 * Math.sin(at)),
        turn("tail", X, 0.5),
        ...LEGS.map(({ name }) => turn(name, X, -1.35)),
      ],
    },
  },
);

function antler(side) {
  const tine = (at, lengthM, lean, out) =>
    cone(heartwood, [side * at[0], at[1], at[2]], 0.024, lengthM, 3, [lean, 0, -side * out]);
  return [
    tine([0.04, 0.07, 0], 0.52, -0.3, 0.45),
    tine([0.09, 0.18, -0.03], 0.22, 0.8, 0.2),
    tine([0.15, 0.3, -0.07], 0.22, 0.35, -0.2),
  ].flat();
}

const deer = beast(
  {
    colour: fawn,
    backM: 0.92,
    strideS: 0.6,
    legs: { apartM: 0.13, alongM: 0.4, thickM: 0.045, foot: bark },
    body: [
      trunk(
        fawn,
        [0, 0.98, 0],
        [
          [0.14, -0.58],
          [0.24, -0.38],
          [0.23, 0],
          [0.26, 0.32],
          [0.14, 0.56],
        ],
      ),
      trunk(
        linen,
        [0, 0.87, 0],
        [
          [0.08, -0.4],
          [0.16, -0.1],
          [0.16, 0.2],
          [0.06, 0.45],
        ],
      ),
      trunk(
        linen,
        [0, 0.98, 0],
        [
          [0.06, -0.63],
          [0.14, -0.58],
        ],
      ),
    ],
    neck: {
      at: [0, 0.95, 0.42],
      parts: [
        trunk(
          fawn,
          [0, 0.95, 0.42],
          [
            [0.18, 0],
            [0.12, 0.3],
            [0.085, 0.66],
          ],
          1.05,
        ),
      ],
    },
    head: {
      at: [0, 1.52, 0.74],
      parts: [
        trunk(
          fawn,
          [0, 0, 0],
          [
            [0.06, -0.1],
            [0.115, 0.02],
            [0.06, 0.22],
          ],
          -0.2,
        ),
        trunk(
          linen,
          [0, 0, 0],
          [
            [0.06, 0.22],
            [0.045, 0.29],
          ],
          -0.2,
        ),
        bead(pitch, [0, -0.045, 0.29], 0.035),
        pair((side) => bead(pitch, [side * 0.08, 0.03, 0.08], 0.025)),
        pair((side) =>
          cone(shade(fawn, 0.8), [side * 0.07, 0.04, -0.04], 0.05, 0.2, 4, [0, 0, -side * 1.1]),
        ),
        pair(antler),
      ],
    },
    tail: {
      at: [0, 1.1, -0.56],
      parts: [
        trunk(
          linen,
          [0, 0, 0],
          [
            [0, -0.2],
            [0.06, -0.08],
            [0.03, 0],
          ],
          -0.5,
        ),
      ],
    },
  },
  {
    // It grazes, and looks up now and then.
    idle: {
      seconds: 9,
      tracks: [
        turn("neck", X, 1.85, 1.9, 1.8, 1.9, 1.85, 1.9, 0.1, 0, 0.1, 1.85),
        turn("head", X, -0.6, -0.75, -0.55, -0.75, -0.55, -0.7, 0, -0.1, 0, -0.6),
        swing("tail", Y, (at) => 0.5 * Math.sin(3 * at)),
      ],
    },
  },
);

const drab = shade(bark, 1.1);
const rat = beast(
  {
    colour: drab,
    backM: 0.26,
    strideS: 0.25,
    legs: { apartM: 0.15, alongM: 0.2, thickM: 0.035, foot: skin },
    body: [
      trunk(
        drab,
        [0, 0.33, 0],
        [
          [0.08, -0.42],
          [0.23, -0.22],
          [0.21, 0.08],
          [0.13, 0.3],
        ],
      ),
    ],
    neck: { at: [0, 0.33, 0.22], parts: [] },
    head: {
      at: [0, 0.34, 0.28],
      parts: [
        trunk(
          shade(drab, 1.2),
          [0, 0, 0],
          [
            [0.1, -0.04],
            [0.14, 0.06],
            [0.03, 0.32],
          ],
          -0.15,
        ),
        bead(skin, [0, -0.045, 0.32], 0.035),
        pair((side) => bead(berry, [side * 0.07, 0.04, 0.16], 0.028)),
        pair((side) => post(skin, [side * 0.11, 0.14, 0.02], 0.07, 0.02, 6, [Math.PI / 2, 0, 0])),
      ],
    },
    tail: {
      at: [0, 0.3, -0.4],
      parts: [
        trunk(
          skin,
          [0, 0, 0],
          [
            [0, -0.65],
            [0.035, 0.03],
          ],
          0.35,
        ),
      ],
    },
  },
  { bite: bite(0.26) },
);

export const BEASTS = { wolf, deer, rat };
