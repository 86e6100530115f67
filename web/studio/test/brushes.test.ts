// What the terrain editor's brushes do.
import { expect, test } from "vitest";
import { footprint, outline, reachOf, SHAPES } from "../src/terrain/brushes/footprint.js";
import { blendOf, paint, weightsOf } from "../src/terrain/brushes/painting.js";
import { scatter } from "../src/terrain/brushes/scattering.js";
import { sculpt, type Sculpting } from "../src/terrain/brushes/sculpting.js";
import { kindOf, pixelOf, turned, yawOf } from "../src/terrain/objects/pixel.js";

const SPOTS = footprint({ shape: "round", radius: 5, softness: 0.5 }, [0, 0]);
const MIDDLE = SPOTS.findIndex(({ x, z }) => x === 0 && z === 0);

function sculpted(how: Sculpting, heights: (x: number, z: number) => number): number[] {
  return sculpt(how, SPOTS, { dose: 0.5, rise: 10, level: 3, seed: 1 }, heights) as number[];
}

test("each shape presses just where its outline says", () => {
  const presses = (shape: (typeof SHAPES)[number], x: number, z: number) =>
    footprint({ shape, radius: 10, softness: 0 }, [0, 0]).some((it) => it.x === x && it.z === z);
  expect(SHAPES.filter((shape) => presses(shape, 9, 9))).toEqual(["square"]);
  expect(SHAPES.filter((shape) => presses(shape, 6, 6))).toEqual(["round", "square"]);
  expect(SHAPES.filter((shape) => presses(shape, 0, -9))).toEqual(SHAPES);
  for (const shape of SHAPES) {
    for (const [u, v] of outline(shape, 1, [0, 0])) expect(reachOf(shape, u, v)).toBeCloseTo(1);
  }
});

test("raising and lowering are opposites, and fade out towards the rim", () => {
  const raised = sculpted("raise", () => 0);
  expect(raised[MIDDLE]).toBe(5);
  expect(Math.min(...raised)).toBeLessThan(1);
  expect(sculpted("lower", () => 0)).toEqual(raised.map((height) => -height));
});

test("flattening nears its level from both sides and never passes it", () => {
  const flattened = sculpted("flatten", (x) => 3 + x + 0.5);
  expect(flattened[MIDDLE]).toBeCloseTo(3);
  SPOTS.forEach(({ x }, at) => expect(Math.sign(flattened[at] - 3)).toBe(Math.sign(x + 0.5)));
});

test("smoothing takes down a spike and leaves a slope", () => {
  expect(sculpted("smooth", (x, z) => (x === 0 && z === 0 ? 9 : 0))[MIDDLE]).toBeCloseTo(1);
  expect(sculpted("smooth", (x) => x)).toEqual(SPOTS.map(({ x }) => x));
});

test("roughening goes both up and down", () => {
  const heights = sculpted("roughen", () => 0);
  expect(Math.max(...heights)).toBeGreaterThan(0.5);
  expect(Math.min(...heights)).toBeLessThan(-0.5);
});

test("paint covers by its share, whatever the sum of the weights under it", () => {
  expect(weightsOf(paint(blendOf([2, 0, 0, 0]), 3, 0.2))).toEqual([204, 0, 0, 51]);
  expect(weightsOf(paint(0, 1, 0.2))).toEqual([204, 51, 0, 0]);
  expect(weightsOf(paint(blendOf([200, 200, 200, 0]), 0, 1))).toEqual([255, 0, 0, 0]);
});

test("scattered objects keep their spacing from each other and from what stands", () => {
  const spots = footprint({ shape: "square", radius: 12, softness: 0 }, [0, 0]);
  const chosen = scatter(
    spots,
    4,
    (x, z) => x === 0 && z === 0,
    () => 0,
  );
  const all = [{ x: 0, z: 0 }, ...chosen];
  const gaps = all.flatMap((a, at) =>
    all.slice(0, at).map((b) => Math.hypot(a.x - b.x, a.z - b.z)),
  );
  expect(chosen.length).toBeGreaterThan(20);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(4);
});

test("an object turns round and round, and keeps its kind and tilt", () => {
  const pixel = pixelOf(65_535, -1);
  expect([kindOf(pixel), yawOf(pixel)]).toEqual([65_535, 63]);
  expect(turned(pixel, 5)).toBe(0xffff_1210);
});
