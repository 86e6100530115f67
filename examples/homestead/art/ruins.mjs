// What is left of older buildings: whole ruins for zones, and fragments for the endless land.
import { building } from "./buildings.mjs";
import {
  around,
  box,
  lump,
  PALETTE,
  post,
  randomFrom,
  shade,
  SIDES,
  strut,
  times,
} from "./shapes.mjs";

const { bark, tile, stone, darkStone, leaf, darkLeaf } = PALETTE;

/** From one point to another along x or z, with a broken top that falls from `heightM`. */
function brokenWall(random, [x, z], [toX, toZ], heightM) {
  const blocks = Math.round(Math.hypot(toX - x, toZ - z));
  const [stepX, stepZ] = [(toX - x) / blocks, (toZ - z) / blocks];
  return times(blocks, (index) => {
    const topM = heightM * (1 - (0.7 * index) / blocks) * (0.75 + 0.25 * random());
    const [atX, atZ] = [x + stepX * (index + 0.5), z + stepZ * (index + 0.5)];
    const size = [Math.abs(stepX) || 0.6, topM + 0.6, Math.abs(stepZ) || 0.6];
    const ivy = random() < 0.2 ? lump(leaf, [atX, topM - 0.5, atZ], 0.7, 0.9, random, 5) : [];
    return [...box(shade(stone, 0.86 + 0.14 * random()), [atX, -0.6, atZ], size), ...ivy];
  });
}

function gate(z, widthM, heightM) {
  const pier = (side) => box(stone, [(side * widthM) / 2, -0.6, z], [0.8, heightM + 0.6, 0.8]);
  return [...SIDES.map(pier), box(darkStone, [0, heightM, z], [widthM + 1.3, 0.5, 1])];
}

function ruinedCottage(random) {
  return building([
    gate(3, 2.4, 2.4),
    brokenWall(random, [1.6, 3], [3.6, 3], 2),
    brokenWall(random, [-1.6, 3], [-3.6, 3], 1.6),
    brokenWall(random, [3.6, -3], [-3.4, -3], 3.6),
    brokenWall(random, [3.3, -2.7], [3.3, 2.7], 3.2),
    brokenWall(random, [-3.3, 2.7], [-3.3, -0.3], 1.4),
    box(darkStone, [2, -0.6, -3.2], [1.3, 5.6, 1.3]),
  ]);
}

function ruinedHall(random) {
  const column = (x, z) => [
    box(darkStone, [x, -0.6, z], [1.2, 1, 1.2]),
    post(stone, [x, 0.4, z], 0.42, 1 + 4.5 * random(), 7),
  ];
  return building([
    gate(8, 4, 5),
    SIDES.flatMap((side) => times(5, (row) => column(side * 4, row * 2.5 - 5))),
    SIDES.map((side) => brokenWall(random, [0, -8], [side * 6, -8], 7.5 + side / 2)),
  ]);
}

/** Rows of blocks about the origin, from the ground up. Each row is the x of its joints. */
function courses(random, rows, [heightM, depthM]) {
  return rows.map((joints, row) =>
    joints.slice(1).map((to, index) => {
      const size = [to - joints[index], heightM, depthM - 0.08 * random()];
      return box(shade(stone, 0.74 + 0.24 * random()), [to - size[0] / 2, row * heightM, 0], size);
    }),
  );
}

/** Lies on top of a wall at `at`, and hangs down both of its faces. */
function moss([x, y, z], widthM) {
  const tuft = (dropM, index) =>
    box(
      shade(leaf, 0.8),
      [x + ((index - 1) * widthM) / 3, y - dropM, z],
      [widthM / 3, dropM + 0.05, 0.66],
    );
  return [0.15, 0.5, 0.28].map(tuft);
}

function wall(random) {
  const rows = [
    [-2, -0.7, 0.8, 2],
    [-2, -1.3, 0.1, 1.2, 2],
    [-2, -0.6, 0.6, 1.6],
    [-1.8, -0.9, 0.3],
  ];
  return building([
    box(darkStone, [0, -1, 0], [4.1, 1.1, 0.7]),
    courses(random, rows, [0.55, 0.6]),
    moss([1.05, 1.65, 0], 1.15),
    moss([-1.3, 2.2, 0], 1.05),
    lump(darkLeaf, [-1.4, -0.2, 0], 0.7, 1.2, random, 5),
  ]);
}

function arch(random) {
  const voussoir = (index) => {
    const lean = ((index - 3) * Math.PI) / 7.5;
    const at = [-1.05 * Math.sin(lean), 1.9 + 1.05 * Math.cos(lean), 0];
    return box(
      shade(stone, index % 2 ? 1.05 : 0.92),
      at,
      [0.62, 0.62, 0.8 + 0.03 * (index % 2)],
      [0, 0, lean],
    );
  };
  const pier = (side) => [
    box(stone, [side * 1.36, 0, 0], [0.66, 2.15, 0.86]),
    box(shade(stone, 0.8), [side * 1.7, 0, 0], [0.6, 2.5 + side * 0.45, 0.66]),
  ];
  const infill = courses(
    random,
    [
      [-1.1, 0.3, 1.1],
      [-1.1, -0.4, 1.1],
      [-1.1, 0.1, 1.1],
      [-1.1, 1.1],
    ],
    [0.75, 0.4],
  );
  return building([
    box(darkStone, [0, -1, 0], [4.1, 1.1, 0.95]),
    infill.flat(2).map((face) => ({ ...face, colour: shade(face.colour, 0.68) })),
    SIDES.map(pier),
    times(7, voussoir),
    lump(leaf, [-1.4, 1.9, 0], 0.7, 1.2, random, 5),
    lump(darkLeaf, [1.5, -0.2, 0], 0.8, 1.4, random, 5),
  ]);
}

function rubble(random) {
  const block = (at, index, yaw) =>
    box(
      index % 3 ? shade(stone, 0.8 + 0.2 * random()) : tile,
      at,
      [0.7, 0.45, 0.45],
      [0.5 * random(), 3 * yaw, 0.3],
    );
  return building([
    lump(darkStone, [0, -0.4, 0], 1.1, 1, random),
    around(6, 1.15, -0.1, block),
    strut(shade(bark, 0.7), [-1.5, 0, 0.6], [0.9, 1, -0.2], 0.13),
  ]);
}

export const RUINS = {
  ruined_cottage: ruinedCottage(randomFrom(1)),
  ruined_hall: ruinedHall(randomFrom(2)),
  wall: wall(randomFrom(7)),
  arch: arch(randomFrom(8)),
  rubble: rubble(randomFrom(9)),
};
