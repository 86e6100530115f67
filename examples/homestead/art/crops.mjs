// A garden bed, bare and with what grows in it.
import { building } from "./buildings.mjs";
import { box, cone, lathe, PALETTE, post, put, shade, SIDES, times, wedge } from "./shapes.mjs";

const { bark, timber, thatch, leaf, paleLeaf, carrot } = PALETTE;
const ROWS_X = [-0.58, 0, 0.58];

/** Each row has `count` of what `plant` makes. */
function bed(count, plant) {
  const edges = (side) => [
    box(timber, [side * 0.95, -0.6, 0], [0.1, 0.8, 2]),
    box(shade(timber, 0.9), [0, -0.6, side * 0.95], [1.8, 0.8, 0.1]),
  ];
  const row = (x, across) => [
    wedge(bark, [x, 0.12, 0], [0.52, 0.12, 1.8]),
    times(count, (along) =>
      put(
        plant(along + across),
        [x, 0.2, ((along + 0.5) / count - 0.5) * 1.7],
        [0, 2.4 * along + across, 0],
      ),
    ),
  ];
  return building([
    box(shade(bark, 0.7), [0, 0, 0], [1.8, 0.13, 1.8]),
    SIDES.map(edges),
    ROWS_X.map(row),
  ]);
}

/** A leaf that is widest at its tip. */
const blade = (colour, lengthM, roll) =>
  cone(colour, [-lengthM * Math.sin(roll), lengthM * Math.cos(roll), 0], lengthM / 4, lengthM, 3, [
    0,
    0,
    Math.PI + roll,
  ]);

const sprout = () => SIDES.map((side) => blade(paleLeaf, 0.2, side * 0.6));

function wheat(index) {
  const heightM = 0.8 + 0.08 * (index % 3);
  const ear = lathe(shade(thatch, 1.05 + 0.06 * (index % 2)), 3, [
    [0, 0],
    [0.085, 0.12],
    [0, 0.42],
  ]);
  const stalk = [
    cone(thatch, [0, 0, 0], 0.045, heightM - 0.1, 3),
    put(ear, [0, heightM - 0.35, 0]),
  ];
  return SIDES.map((side) => put(stalk, [side * 0.04, 0, 0], [0, 0, -side * 0.16]));
}

const root = () => [
  post(carrot, [0, -0.05, 0], 0.11, 0.18, 5),
  put(
    SIDES.map((side) => blade(side > 0 ? leaf : paleLeaf, 0.32, side * 0.35)),
    [0, 0.08, 0],
  ),
];

export const CROPS = {
  bed: bed(0),
  sprouts: bed(4, sprout),
  wheat: bed(4, wheat),
  carrots: bed(3, root),
};
