// A survivor of the village: one skin of eleven joints, which stands, walks and waves.
import { quaternion } from "./glb.mjs";
import { box, lathe, PALETTE, put, shade, times, warp } from "./shapes.mjs";

const { bark, timber, thatch, iron, linen, skin, coat, rust } = PALETTE;
const [X, Y, Z] = [0, 1, 2];
const KEYS = 8;

const joint = (name, parent, at, ...parts) => ({ name, parent, at, faces: parts.flat() });
const flattened = (faces) => warp(faces, ([x, y, z]) => [x, y, z * 0.7]);

function limbs(name, side) {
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
    flattened(
      lathe(bark, 8, [
        [0.235, 0.97],
        [0.235, 1.04],
      ]),
    ),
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
    box(timber, [0, 1.02, -0.24], [0.32, 0.38, 0.18]),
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
    lathe(thatch, 8, [
      [0.32, 1.71],
      [0.15, 1.77],
      [0.11, 1.88],
    ]),
    ...[-0.055, 0.055].map((x) => box(iron, [x, 1.62, 0.11], [0.03, 0.04, 0.03])),
  ),
  ...limbs("left", 1),
  ...limbs("right", -1),
];

/** `radiansAt` is given the angle through the loop. */
function swing(name, axis, radiansAt) {
  const turn = (key) => quaternion(axis, radiansAt((2 * Math.PI * key) / KEYS));
  return [name, "rotation", times(KEYS + 1, turn)];
}

function stride(name, lead) {
  return [
    swing(`${name}_thigh`, X, (at) => 0.6 * Math.sin(at + lead) - 0.1),
    swing(`${name}_shin`, X, (at) => 0.1 + 0.9 * Math.max(-Math.cos(at + lead), 0)),
    swing(`${name}_arm`, X, (at) => -0.5 * Math.sin(at + lead)),
    swing(`${name}_forearm`, X, () => -0.4),
  ];
}

const bob = times(KEYS + 1, (key) => [0, 0.895 + 0.025 * Math.cos((4 * Math.PI * key) / KEYS), 0]);
const clips = {
  idle: {
    seconds: 6,
    tracks: [
      swing("head", Y, (at) => 0.5 * Math.sin(at)),
      swing("chest", X, (at) => 0.025 * Math.sin(2 * at)),
      swing("left_arm", Z, () => 0.12),
      swing("right_arm", Z, () => -0.12),
    ],
  },
  walk: {
    seconds: 0.75,
    tracks: [...stride("left", 0), ...stride("right", Math.PI), ["hips", "translation", bob]],
  },
  wave: {
    seconds: 0.8,
    tracks: [
      swing("right_arm", Z, () => -2.2),
      swing("right_forearm", Z, (at) => 0.5 * Math.sin(at) - 0.6),
      swing("left_arm", Z, () => 0.12),
    ],
  },
};

export const SURVIVOR = { nodes, clips, isSkinned: true };
