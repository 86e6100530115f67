// The village and the mill. Each has its door towards +z, and is sunk a little.
import { quaternion } from "./glb.mjs";
import {
  around,
  box,
  cone,
  lathe,
  PALETTE,
  post,
  put,
  randomFrom,
  shade,
  SIDES,
  times,
  wedge,
} from "./shapes.mjs";

const { bark, timber, thatch, tile, stone, darkStone, iron, linen, coat, spark } = PALETTE;

/** Players meet only the `collider`, if there is one. */
export function building(parts, collider) {
  const nodes = [{ name: "building", faces: parts.flat(Infinity) }];
  if (collider) nodes.push({ name: "collider", faces: collider.flat() });
  return { nodes };
}

export function roof(colour, eavesM, [width, rise, depth]) {
  const [slopeM, lean] = [Math.hypot(width / 2, rise), Math.atan2(width / 2, rise)];
  const course = (side, index) => {
    const size = [
      0.3 - index * 0.05,
      (slopeM + 0.7) * ((index + 1) / 3),
      depth + 0.9 - index * 0.08,
    ];
    return box(shade(colour, 1 - index * 0.07), [0, eavesM + rise + 0.1, 0], size, [
      0,
      0,
      side * (Math.PI - lean),
    ]);
  };
  const ridge = box(bark, [0, eavesM + rise + 0.05, 0], [0.4, 0.3, depth + 1.05]);
  return [ridge, ...SIDES.flatMap((side) => times(3, (index) => course(side, index)))];
}

export function litWindow(at, yaw) {
  const frame = [
    box(bark, [0, -0.08, 0], [0.9, 0.96, 0.1]),
    box(spark, [0, 0, 0], [0.72, 0.8, 0.14]),
    box(bark, [0, 0, 0], [0.07, 0.8, 0.18]),
  ];
  return put(frame.flat(), at, [0, yaw, 0]);
}

function house({ walls, roofing, size: [width, height, depth], rise }) {
  const [x, z] = [width / 2, depth / 2];
  const body = [
    box(walls, [0, -1, 0], [width, height + 1, depth]),
    wedge(walls, [0, height, 0], [width, rise, depth]),
  ];
  const sideOf = (side) => [
    ...[-z, 0, z].map((along) => box(bark, [side * x, 0, along], [0.26, height, 0.26])),
    ...SIDES.map((half) => litWindow([side * x, 1.1, (half * z) / 2], Math.PI / 2)),
    litWindow([0, height + 0.4, side * z], 0),
  ];
  const parts = [
    body,
    box(darkStone, [0, -1, 0], [width + 0.3, 1.5, depth + 0.3]),
    box(bark, [0, height - 0.2, 0], [width + 0.16, 0.22, depth + 0.16]),
    box(bark, [-0.8, 0, z], [1.3, 2.15, 0.36]),
    box(coat, [-0.8, 0, z], [1, 2, 0.42]),
    litWindow([1.1, 1.1, z], 0),
    box(darkStone, [x / 2, height, -z / 2], [0.8, rise + 0.8, 0.8]),
    SIDES.map(sideOf),
    roof(roofing, height, [width, rise, depth]),
  ];
  return building(parts, body);
}

function well() {
  const rim = lathe(stone, 8, [
    [1, -0.4],
    [1, 0.8],
    [0.75, 0.8],
    [0.75, 0.5],
  ]);
  rim.at(-1).colour = coat;
  const posts = SIDES.map((side) => box(bark, [0, 0.8, side * 0.87], [0.14, 1.6, 0.14]));
  const winch = post(timber, [0, 1.6, -0.9], 0.1, 1.8, 5, [Math.PI / 2, 0, 0]);
  const parts = [rim, posts, winch, wedge(tile, [0, 2.2, 0], [1.9, 0.75, 2.3])];
  return building(parts, [post(stone, [0, -0.4, 0], 1, 2.6, 8)]);
}

function lantern() {
  const lamp = [post(spark, [0, 2.5, 0], 0.17, 0.36, 4), cone(iron, [0, 2.86, 0], 0.3, 0.24, 4)];
  return building([post(bark, [0, -0.4, 0], 0.09, 2.9, 4), lamp]);
}

function sail() {
  const spar = box(bark, [0, 0, 0], [0.18, 5.4, 0.18]);
  return [...spar, ...box(linen, [0.68, 1.2, 0], [1.2, 4.1, 0.06])];
}

function mill(isMended) {
  const HUB = [0, 8.4, 2.9];
  const tower = [
    lathe(darkStone, 8, [
      [3, -1],
      [2.85, 1.2],
    ]),
    lathe(isMended ? linen : stone, 8, [
      [2.75, 1.2],
      [1.9, 7.8],
    ]),
    lathe(isMended ? tile : bark, 8, [
      [2.3, 7.8],
      [1.7, 9.3],
      [0, 10.5],
    ]),
    box(bark, [0, 0, 2.6], [1.2, 2.1, 0.8]),
    post(bark, [0, HUB[1], 1], 0.25, 2.1, 6, [Math.PI / 2, 0, 0]),
  ];
  if (!isMended) {
    const fallen = [
      put(sail(), [2.5, 0.15, 4], [1.55, 1.1, 0]),
      put(sail(), [-5.5, 0, 1], [0, 0.4, -0.6]),
    ];
    return building([tower, put(sail(), HUB, [0, 0, 2.7]), fallen]);
  }
  const quarter = (index) => (index * Math.PI) / 2;
  const sails = times(4, (index) => put(sail(), HUB, [0, 0, quarter(index)])).flat();
  const turns = times(5, (index) => quaternion(2, quarter(index)));
  const { nodes } = building([tower, litWindow([0, 4.2, 2.3], 0)]);
  return {
    nodes: [...nodes, { name: "sails", at: HUB, faces: sails }],
    clips: { turn: { seconds: 8, tracks: [["sails", "rotation", turns]] } },
  };
}

function paving(random) {
  const flag = (at, _, yaw) =>
    box(
      shade(stone, 0.85 + 0.15 * random()),
      at,
      [0.7 + 0.25 * random(), 0.25, 0.8],
      [0, yaw + 0.3 * random(), 0],
    );
  return building([around(15, 2.6, -0.2, flag), around(19, 3.6, -0.2, flag)]);
}

export const BUILDINGS = {
  cottage: house({ walls: linen, roofing: thatch, size: [5, 2.7, 6], rise: 2.5 }),
  longhouse: house({ walls: timber, roofing: tile, size: [6.4, 3.4, 9], rise: 2.8 }),
  well: well(),
  lantern: lantern(),
  paving: paving(randomFrom(3)),
  mill: mill(true),
  broken_mill: mill(false),
};
