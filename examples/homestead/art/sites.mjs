// What the survivors build together, while they build it: KIND_1 is staked out, KIND_2 has its
// footing, and KIND_3 its frame.
import { building } from "./buildings.mjs";
import { footing, ladder, trestle } from "./commons.mjs";
import { around, box, corners, PALETTE, post, put, shade, SIDES, strut, times } from "./shapes.mjs";
import { blocks, logs, planks } from "./stores.mjs";

const { bark, timber, heartwood, tile, stone, linen, berry, pitch } = PALETTE;

function stakedOut(width, depth) {
  const [x, z] = [width / 2 - 0.1, depth / 2 - 0.1];
  const stake = (atX, atZ) => [
    post(heartwood, [atX, -1, atZ], 0.07, 2.1, 4),
    box(berry, [atX + 0.16, 0.85, atZ], [0.28, 0.2, 0.03]),
  ];
  const cords = (side) => [
    strut(linen, [-x, 0.6, side * z], [x, 0.6, side * z], 0.025),
    strut(linen, [side * x, 0.6, -z], [side * x, 0.6, z], 0.025),
  ];
  return [
    box(shade(bark, 1.25), [0, -1, 0], [width, 1.06, depth]),
    corners(2 * x, 2 * z, stake),
    SIDES.map(cords),
    logs([-x / 2, 0.06, 0], z * 1.2),
    blocks([x / 2.5, 0.1, z / 2.5]),
    width > 4 ? planks([x / 3, 0.1, -z / 2], 2.4, 1.3) : [],
  ];
}

/** Walls of this height on a footing, with a gap for the door. */
function lowWalls(colour, width, depth, heightM) {
  const [x, z] = [width / 2 - 0.35, depth / 2 - 0.35];
  return [
    footing(width, depth),
    box(colour, [0, 0.25, -z], [2 * x + 0.35, heightM * 1.3, 0.36]),
    SIDES.map((side) => [
      box(shade(colour, 0.9), [side * x, 0.25, 0], [0.34, heightM, 2 * z]),
      box(colour, [side * (x * 0.72 + 0.18), 0.25, z], [x * 0.56, heightM * 0.75, 0.36]),
    ]),
  ];
}

/** Posts, plates and rafters, under a ridge that runs along z. */
function frame([width, height, depth], rise) {
  const [x, z] = [width / 2, depth / 2];
  const truss = (atZ) => [
    strut(heartwood, [-x, height, atZ], [x, height, atZ], 0.12),
    SIDES.map((side) => [
      strut(timber, [side * x, 0, atZ], [side * x, height, atZ], 0.15),
      strut(heartwood, [side * x, height, atZ], [0, height + rise, atZ], 0.11),
    ]),
  ];
  const plate = (atX, y) => strut(timber, [atX, y, -z - 0.2], [atX, y, z + 0.2], 0.13);
  return [[-z, 0, z].map(truss), plate(-x, height), plate(x, height), plate(0, height + rise)];
}

function scaffold([x, z], lengthM, heightM) {
  return [
    corners(lengthM, 0.7, (atX, atZ) => post(bark, [x + atX, -1, z + atZ], 0.06, heightM + 1.9, 4)),
    box(heartwood, [x, heightM, z], [lengthM + 0.4, 0.08, 0.7]),
    strut(bark, [x - lengthM / 2, 0.3, z + 0.35], [x + lengthM / 2, heightM, z + 0.35], 0.05),
    ladder([x + lengthM / 2 + 0.45, 0, z + 0.45], [heightM + 0.4, z]),
  ];
}

function phases(kind, [width, depth], footed, framed) {
  const all = [stakedOut(width, depth), footed, framed];
  return Object.fromEntries(all.map((parts, index) => [`${kind}_${index + 1}`, building(parts)]));
}

function well() {
  const course = (level) =>
    around(8, 0.82, level * 0.28, (at, index, yaw) =>
      box(shade(stone, (index + level) % 2 ? 0.88 : 1), at, [0.72, 0.28, 0.26], [0, yaw, 0]),
    );
  const shaft = [post(stone, [0, -1, 0], 1.05, 1.05, 8), post(pitch, [0, 0, 0], 0.8, 0.1, 8)];
  const posts = SIDES.map((side) => box(timber, [0, 0.8, side * 0.87], [0.14, 1.5, 0.14]));
  const beam = strut(heartwood, [0, 2.3, -1.15], [0, 2.3, 1.15], 0.1);
  return phases(
    "well",
    [2.4, 2.4],
    [shaft, course(0), blocks([0.9, 0, 1])],
    [shaft, times(3, course), posts, beam, ladder([0.5, 0, 1.4], [2.2, 0.95])],
  );
}

function hall(kind, [width, depth], colour, skeleton) {
  const stock = [planks([-1, 0.3, 0], 2.6, 0.4), blocks([1.3, 0.3, 0.3], colour)];
  return phases(
    kind,
    [width, depth],
    [lowWalls(colour, width, depth, 0.5), stock],
    [
      lowWalls(colour, width, depth, 1.1),
      skeleton,
      scaffold([-width / 4, depth / 2], 2.4, 2),
      stock[0],
    ],
  );
}

function market() {
  const floor = [footing(6, 5), planks([-1, 0.3, 0], 2.6, 0.4)];
  const pads = corners(5.5, 4.5, (x, z) => box(stone, [x, 0.25, z], [0.5, 0.4, 0.5]));
  const skeleton = put(frame([4.6, 2.55, 5.6], 0.7), [0, 0, 0], [0, Math.PI / 2, 0]);
  const counter = box(timber, [1.3, 0.25, 1.95], [2.6, 0.75, 0.7]);
  return phases(
    "market",
    [6, 5],
    [floor, pads, logs([1.4, 0.25, 0], 2.4)],
    [floor, pads, skeleton, counter, scaffold([-1.6, 2.3], 1.6, 1.5)],
  );
}

function lookout() {
  const base = [
    footing(3.5, 3.5),
    corners(2.9, 2.9, (x, z) => box(stone, [x, 0.25, z], [0.6, 0.6, 0.6])),
  ];
  const stubs = corners(2.9, 2.9, (x, z) => box(bark, [x, 0.85, z], [0.24, 0.9, 0.24]));
  const staging = box(heartwood, [0, 4.9, 0.5], [2.9, 0.08, 1.3]);
  const hoist = [
    strut(timber, [-1.2, 4.8, -1.2], [0.4, 7, 1.9], 0.1),
    strut(linen, [0.4, 7, 1.9], [0.4, 5.6, 1.9], 0.025),
    planks([0.4, 5.3, 1.9], 1.6, 1.4),
  ];
  return phases(
    "lookout",
    [3.5, 3.5],
    [base, stubs, logs([0, 0.25, 0], 2.6)],
    [base, trestle(timber, 2), staging, hoist, ladder([-0.6, 0.25, 1.7], [5.2, 1.35])],
  );
}

export const SITES = {
  ...well(),
  ...hall(
    "workshop",
    [7, 5],
    tile,
    put(frame([4.3, 2.9, 6.3], 1.4), [0, 0, 0], [0, Math.PI / 2, 0]),
  ),
  ...hall("warehouse", [8, 6], stone, frame([7.3, 3, 5.3], 1.9)),
  ...market(),
  ...lookout(),
};
