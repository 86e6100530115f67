// Where the villagers work. Each has its front towards +z.
import { building } from "./buildings.mjs";
import {
  bead,
  box,
  cone,
  lump,
  PALETTE,
  post,
  put,
  randomFrom,
  shade,
  SIDES,
  times,
} from "./shapes.mjs";

const { bark, timber, iron, linen, plum, fur, fawn, paleLeaf, leaf, berry, autumn, coat } = PALETTE;

function stall() {
  const counter = box(timber, [0, -0.2, 0], [2.2, 1.05, 0.7]);
  const stripe = (index) =>
    box(index % 2 ? linen : plum, [(index - 3) * 0.38, 2.5, -0.5], [0.38, 0.05, 2.4], [0.16, 0, 0]);
  const poles = SIDES.flatMap((side) => [
    post(bark, [side * 1.15, -0.2, 0.35], 0.05, 2.6, 4),
    post(bark, [side * 1.15, -0.2, -1.5], 0.05, 2.88, 4),
  ]);
  const wares = [
    post(coat, [-0.75, 0.95, -0.25], 0.1, 0.5, 6, [Math.PI / 2, 0, 0]),
    post(linen, [-0.52, 0.95, -0.25], 0.1, 0.5, 6, [Math.PI / 2, 0, 0]),
    post(autumn, [0.1, 0.85, 0.05], 0.18, 0.08, 8),
    post(bark, [0.7, 0.85, 0], 0.22, 0.12),
    ...times(3, (index) => bead(berry, [0.6 + index * 0.1, 1, (index % 2) * 0.1 - 0.05], 0.08)),
  ];
  return building([counter, times(7, stripe), poles, wares], [counter]);
}

function anvil() {
  const stump = post(bark, [0, -0.2, 0], 0.36, 0.7, 7);
  return building(
    [
      stump,
      box(iron, [0, 0.5, 0], [0.2, 0.18, 0.3]),
      box(shade(iron, 1.3), [0, 0.68, 0], [0.28, 0.14, 0.55]),
      cone(shade(iron, 1.3), [0, 0.75, 0.27], 0.09, 0.3, 4, [Math.PI / 2, 0, 0]),
    ],
    [post(bark, [0, -0.2, 0], 0.36, 1.1)],
  );
}

function rack() {
  const hide = (colour, x) => [
    box(colour, [x, 0.75, 0], [0.62, 1, 0.05]),
    ...SIDES.map((side) =>
      cone(colour, [x + side * 0.2, 0.85, 0], 0.11, 0.42, 3, [0, 0, -side * 2.7]),
    ),
  ];
  const poles = SIDES.map((side) => post(bark, [side * 1.05, -0.2, 0], 0.06, 2.2, 5));
  const bar = post(timber, [1.25, 1.78, 0], 0.05, 2.5, 5, [0, 0, Math.PI / 2]);
  return building(
    [poles, bar, hide(fur, -0.45), hide(fawn, 0.45)],
    [box(bark, [0, 0, 0], [2.2, 1.9, 0.2])],
  );
}

function patch(random) {
  const cabbage = (index) =>
    lump(
      index % 2 ? paleLeaf : leaf,
      [index * 0.75 - 1.5, 0.08, 0],
      0.14 + 0.14 * random(),
      0.32,
      random,
      5,
    );
  const row = (index) =>
    put([box(bark, [0, -0.1, 0], [4, 0.22, 0.65]), ...times(5, cabbage)].flat(), [0, 0, index - 1]);
  return building(times(3, row));
}

export const TRADES = { stall: stall(), anvil: anvil(), rack: rack(), patch: patch(randomFrom(4)) };
