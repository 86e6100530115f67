// How the terrain editor's strokes are counted, across tiles and on their way to the server.
import { expect, test } from "vitest";
import { blendOf } from "../src/terrain/brushes/painting.js";
import { cellOf, homesOf } from "../src/terrain/strokes/grid.js";
import { Sketch, type Source } from "../src/terrain/strokes/sketch.js";

const GROUND: Source = {
  samples: 9,
  read: (part, x) => (x > 99 ? undefined : { heights: 640, blends: 0xff00_0000, objects: 0 }[part]),
};

test("a sample on a corner is in four tiles, and a cell is only ever in one", () => {
  expect(homesOf("heights", 9, 0, 8)).toEqual([
    [0, 1, 0],
    [-1, 1, 8],
    [0, 0, 72],
    [-1, 0, 80],
  ]);
  expect(homesOf("blends", 9, -1, 1)).toEqual([[-1, 0, 16]]);
  expect(homesOf("objects", 9, -1, 9)).toEqual([[-1, 1, 8]]);
  expect(cellOf([-1, 1, 8], 9)).toEqual([-1, 9]);
});

test("a stroke holds differences, and leaves out what has not changed or not loaded", () => {
  const sketch = new Sketch(GROUND);
  for (let touch = 0; touch < 5; touch++) sketch.alter("heights", -3, 4, (now) => now + 0.4);
  sketch.alter("heights", 0, 0, (now) => now + 0.4);
  sketch.alter("heights", 100, 0, (now) => now + 64);
  sketch.alter("blends", 1, 2, () => blendOf([200, 0, 55, 0]));
  sketch.alter("objects", -1, 9, () => 0x1_0210);
  const stroke = sketch.toStroke("tested")!;
  expect(stroke).toEqual({
    verb: "tested",
    heights: [-3, 4, 2],
    blends: [1, 2, -55, 0, 55, 0],
    objects: [-1, 1, 8, 0, 0x1_0210],
  });
  expect(Sketch.of(stroke, GROUND).toStroke("tested")).toEqual(stroke);
  expect(new Sketch(GROUND).toStroke("tested")).toBeUndefined();
});
