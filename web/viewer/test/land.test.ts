// The land that is drawn is the land that is walked on, and the camera stays out of it.
import type { Terrain } from "@throng/client";
import { Vector3 } from "three";
import { expect, test } from "vitest";
import { Heightfield } from "../../client/src/space/terrain.js";
import { QUALITIES } from "../src/quality.js";
import { finish } from "../src/scene/budget.js";
import { Camera } from "../src/scene/camera.js";
import { buildChunks, chooseChunks } from "../src/scene/land/chunks.js";
import { Relief } from "../src/scene/land/relief.js";
import { hash } from "../src/scene/noise.js";
import { drawnHeightM } from "./triangles.js";

const TERRAINS = {
  "rough and 1,000 km out": roughTerrain(253, 253, 4, 6, 1e6),
  "narrow and coarse": roughTerrain(3, 40, 25, 30, -500),
  "flat and 100 km wide": roughTerrain(2, 2, 100_000, 0, 0),
  "of the most samples": roughTerrain(2049, 2049, 48, 40, 0),
};

test.each(Object.entries(TERRAINS))(
  "on terrain that is %s, the ground is exact near the eye and within tolerance everywhere",
  (_, terrain) => {
    const relief = new Relief(terrain);
    const cover = { roots: [finish(buildChunks(relief))], seamFloorM: () => undefined };
    for (let place = 0; place < 5; place++) {
      const feet = somewhereOn(relief, terrain, place);
      const eye = feet.clone().setY(feet.y + 2);
      const { chosen, tolerance } = chooseChunks(cover, eye, QUALITIES.low);
      const errorAtM = (point: Vector3) => {
        const heights = chosen.flatMap(({ chunk }) => drawnHeightM(chunk, point.x, point.z) ?? []);
        expect(heights).toHaveLength(1);
        return Math.abs(heights[0] - point.y);
      };

      expect(chosen.length).toBeLessThan(200);
      expect(errorAtM(feet)).toBeLessThan(0.001);
      for (let other = 10; other < 40; other++) {
        const point = somewhereOn(relief, terrain, other);
        expect(errorAtM(point)).toBeLessThan(tolerance * point.distanceTo(eye) + 0.001);
      }
    }
  },
);

test("the camera is never under the ground, however it is turned", () => {
  const terrain = roughTerrain(65, 65, 3, 20, 0);
  const relief = new Relief(terrain);
  const camera = new Camera(relief);
  for (let frame = 0; frame < 2000; frame++) {
    const [yaw, pitch] = [hash(frame, 0, 5) * 7, 0.6 - hash(frame, 1, 5) * 2];
    const distanceM = 2.5 + hash(frame, 2, 5) * 40;
    const look = { yaw, pitch, distanceM, viewpoint: "orbit" } as const;

    camera.orbit(somewhereOn(relief, terrain, frame), look, () => Infinity, 1 / 60);

    const { x, y, z } = camera.eyeM;
    const inWorld = Math.min(x, z) >= 0 && Math.max(x, z) <= relief.sideM;
    expect(y).toBeGreaterThan(inWorld ? terrain.heightM(x, z) : relief.seaLevelM);
  }
});

function roughTerrain(
  columns: number,
  rows: number,
  spacingM: number,
  heightM: number,
  cornerM: number,
): Terrain {
  const samples = new Uint16Array(columns * rows).map((_, at) => hash(at, 0, 0) * 0xffff);
  const parts = [
    Buffer.from("THRT"),
    Uint32Array.of(1, columns, rows),
    Float64Array.of(cornerM, cornerM, spacingM, 100, heightM / 0xffff),
    samples,
  ];
  const bytes = parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  return new Heightfield(Buffer.concat(bytes), "");
}

function somewhereOn({ minM, maxM }: Relief, terrain: Terrain, seed: number): Vector3 {
  const [x, z] = [0, 1].map((axis) => minM[axis] + hash(seed, axis, 1) * (maxM[axis] - minM[axis]));
  return new Vector3(x, terrain.heightM(x, z), z);
}
