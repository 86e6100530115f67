// Low-poly shapes. Each is a list of faces, `{ points, colour }`, wound anticlockwise from outside.

export const PALETTE = {
  bark: "#6b4a32",
  timber: "#b98a52",
  heartwood: "#e3c28c",
  thatch: "#d9b45b",
  tile: "#b5573a",
  stone: "#b9b2a0",
  darkStone: "#8b8a86",
  flint: "#535a68",
  iron: "#4b5058",
  rust: "#a9552f",
  leaf: "#5c9c45",
  paleLeaf: "#86b551",
  darkLeaf: "#356e47",
  autumn: "#e2a03c",
  linen: "#f3ead2",
  berry: "#d8365b",
  flax: "#7fa9f5",
  skin: "#e0a97e",
  coat: "#3f7492",
  plum: "#84487a",
  fur: "#9a9ca3",
  fawn: "#b97d48",
  pitch: "#1d1a1c",
  clay: "#c98a62",
  carrot: "#ee8434",
  whitewash: "#f7f5f0",
  spark: "#ffe07a",
  flame: "#ff8a2b",
};

export const SIDES = [-1, 1];

/** The same numbers from 0 to 1 on every run, so that the files change only when this code does. */
export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function warp(faces, change) {
  return faces.map((face) => ({ ...face, points: face.points.map(change) }));
}

/** These take the material `paint`, which is all of a model that a look's colour multiplies. */
export const painted = (...parts) =>
  parts.flat(Infinity).map((face) => ({ ...face, isPainted: true }));

/** Calls `make` with the x and z of each corner of an oblong. */
export const corners = (width, depth, make) =>
  SIDES.flatMap((x) => SIDES.map((z) => make((x * width) / 2, (z * depth) / 2)));

/** Turns about x, then z, then y, in radians, and then moves. */
export function put(parts, at, [pitch, yaw, roll] = [0, 0, 0]) {
  const turn = (a, b, by) => [
    a * Math.cos(by) - b * Math.sin(by),
    a * Math.sin(by) + b * Math.cos(by),
  ];
  return warp(parts.flat(Infinity), ([x, y, z]) => {
    [y, z] = turn(y, z, pitch);
    [x, y] = turn(x, y, roll);
    [z, x] = turn(z, x, yaw);
    return [x + at[0], y + at[1], z + at[2]];
  });
}

/** Joins level rings of points, from the lowest up, and closes both ends. */
function loft(colour, rings) {
  const sides = rings.slice(1).flatMap((upper, level) =>
    upper.map((_, side) => {
      const [lower, next] = [rings[level], (side + 1) % upper.length];
      return [lower[side], lower[next], upper[next], upper[side]];
    }),
  );
  return [...sides, rings[0].toReversed(), rings.at(-1)].map((points) => ({ points, colour }));
}

function oblong(width, y, depth) {
  const [x, z] = [width / 2, depth / 2];
  return [
    [x, y, z],
    [x, y, -z],
    [-x, y, -z],
    [-x, y, z],
  ];
}

/** `at` is the middle of its base. */
export function box(colour, at, [width, height, depth], turn) {
  return put(loft(colour, [oblong(width, 0, depth), oblong(width, height, depth)]), at, turn);
}

/** A round pole, or with four sides a square beam, from one point to another. */
export function strut(colour, from, to, radius, sides = 4) {
  const [x, y, z] = to.map((part, axis) => part - from[axis]);
  const upright = post(colour, [0, 0, 0], radius, Math.hypot(x, y, z), sides, [
    0,
    Math.PI / sides,
    0,
  ]);
  return put(upright, from, [Math.atan2(Math.hypot(x, z), y), Math.atan2(x, z), 0]);
}

/** One flat face, to lay on another. It faces +z, and `at` is the middle of its lower edge. */
export function panel(colour, at, [width, height], turn) {
  const x = width / 2;
  const points = [
    [-x, 0, 0],
    [x, 0, 0],
    [x, height, 0],
    [-x, height, 0],
  ];
  return put([{ points, colour }], at, turn);
}

/** Its ridge runs along z. */
export function wedge(colour, at, [width, height, depth]) {
  return put(loft(colour, [oblong(width, 0, depth), oblong(0, height, depth)]), at);
}

/** Turned about y from `[radius, height]` pairs. With `random`, it is lumpy. */
export function lathe(colour, sides, profile, random) {
  const ring = ([radius, y], level) =>
    times(sides, (side) => {
      const angle = (2 * Math.PI * (side - (random ? level / 2 : 0))) / sides;
      const [out, up] = random ? [0.85 + 0.3 * random(), 0.2 * random() - 0.1] : [1, 0];
      return [Math.sin(angle) * radius * out, y + up * radius, Math.cos(angle) * radius * out];
    });
  return loft(colour, profile.map(ring));
}

export function post(colour, at, radius, height, sides = 6, turn) {
  return put(
    lathe(colour, sides, [
      [radius, 0],
      [radius, height],
    ]),
    at,
    turn,
  );
}

export function cone(colour, at, radius, height, sides = 6, turn) {
  return put(
    lathe(colour, sides, [
      [radius, 0],
      [0, height],
    ]),
    at,
    turn,
  );
}

/** A crown of leaves, a bush or a rock. */
export function lump(colour, at, radius, height, random, sides = 6) {
  const profile = [
    [0.62, 0],
    [1, 0.36],
    [0.72, 0.8],
    [0, 1],
  ];
  return put(
    lathe(
      colour,
      sides,
      profile.map(([out, up]) => [out * radius, up * height]),
      random,
    ),
    at,
  );
}

export function bead(colour, at, radius) {
  return put(
    lathe(colour, 4, [
      [0, -radius],
      [radius, 0],
      [0, radius],
    ]),
    at,
  );
}

export function around(count, radius, y, make) {
  return times(count, (index) => {
    const yaw = (2 * Math.PI * index) / count;
    return make([Math.sin(yaw) * radius, y, Math.cos(yaw) * radius], index, yaw);
  }).flat();
}

/** Lighter or darker, by a factor. */
export function shade(colour, by) {
  const channel = (at) => Math.min(Math.round(parseInt(colour.slice(at, at + 2), 16) * by), 255);
  return `#${[1, 3, 5].map((at) => channel(at).toString(16).padStart(2, "0")).join("")}`;
}
