// Holds streamed ground, objects, zones and meshes to the server's, to the bit.
import { expect, test } from "vitest";
import { decode } from "../../src/content/decoding.js";
import { HeldTile } from "../../src/land/tile.js";
import { bodyFrom } from "../../src/space/body.js";
import { Layer, Layers } from "../../src/space/layers.js";
import { readMesh } from "../../src/space/mesh.js";
import { Motor } from "../../src/space/motor/motor.js";
import { roomAt } from "../../src/space/motor/room.js";
import { rayBetween } from "../../src/space/ray.js";
import { Scene } from "../../src/space/scene.js";
import { Solid } from "../../src/space/solid.js";
import { CELL_M } from "../../src/space/squares.js";
import { Tiles } from "../../src/space/tiles.js";
import { readPiece } from "../../src/wire/look.js";
import { readZoneContent } from "../../src/wire/streamed.js";
import { readWorld } from "../../src/wire/world.js";
import {
  changeStatic,
  contactJson,
  expectEqual,
  fromHex,
  fromPatterns,
  inputFrom,
  mapValues,
  stepJson,
  terrainFrom,
  toPatterns,
  vectorFrom,
  vectors,
  vectorText,
} from "./read.js";

async function stage(run: typeof vectors) {
  const world = readWorld(run.world);
  const ground = world.land ? new Tiles(world.land) : terrainFrom(run);
  const tiles = ground instanceof Tiles ? await loadTiles(run, ground) : [];
  const layers = new Layers();
  const meshes = mapValues<string, ReturnType<typeof readMesh>>(run.meshes, (hex) =>
    readMesh(fromHex(hex)),
  );
  for (const { name, document } of run.zones) {
    const layer = new Layer(name);
    Array.from(layer.fill(readZoneContent(document), (path) => meshes[path]));
    layers.add(layer);
  }
  for (const cell of run.awaited) {
    const [x, z] = cell.map((index: number) => (index + 0.5) * CELL_M);
    layers.setAwaited(String(cell), [x, z, x, z]);
  }
  const scene = new Scene(ground, run.scenery.map(readPiece), layers);
  return { tiles, scene, motor: new Motor(world, scene) };
}

async function loadTiles(run: typeof vectors, ground: Tiles): Promise<HeldTile[]> {
  const { samples } = ground.info;
  const tiles = [];
  for (const { at, base, height, objects } of run.tiles) {
    const tile = new HeldTile({ level: 0, at }, Boolean(objects), ground);
    tile.loadHeights(await decode(fromHex(height), { as: "heights", samples, base, step: 1 }));
    if (objects) tile.loadObjects(await decode(fromHex(objects), { as: "objects", samples }));
    ground.set(at, tile);
    tiles.push(tile);
  }
  return tiles;
}

test("tiles have the same heights, slopes and objects, and rays end at the same places", async () => {
  for (const run of vectors.land) {
    const { scene, tiles } = await stage(run);
    for (const probe of run.probes) {
      const [x, z] = fromPatterns(probe);
      const { terrain } = scene;
      expect(toPatterns(x, z, terrain.heightM(x, z), ...terrain.slope(x, z))).toBe(probe);
    }
    const objects = tiles
      .at(0)
      ?.objects()
      .map((object) => [object.kind, vectorText(object)]);
    expect(objects ?? []).toEqual(run.objects ?? []);
    for (const { line, contact } of run.rays) {
      const ray = rayBetween(vectorFrom(line[0]), vectorFrom(line[1]));
      expect(contactJson(scene.strike(ray))).toEqual(contact);
    }
  }
});

test("the motors take the same steps over tiles and among zones, and wait at the same places", async () => {
  const met = { waiting: 0, sea: 0, object: 0, meshFloor: 0, meshWall: 0 };
  for (const [index, run] of vectors.land.entries()) {
    const { scene, motor } = await stage(run);
    for (const { change, start, steps } of run.legs) {
      if (change) changeStatic(scene, change);
      let body = bodyFrom({ ...start, vehicle: start.vehicle ?? undefined }, scene.terrain);
      for (const [numbers, ...expected] of steps) {
        met.waiting += Number(!motor.tryStep(body, inputFrom(numbers)));
        body = motor.step(body, inputFrom(numbers));
        expectEqual(stepJson(body), expected, `run ${index}`);
        const { x, z, support } = body;
        const hull = motor.hull(body);
        const wider = { ...hull, radiusM: hull.radiusM + 0.01 };
        const objects: Solid[] = [];
        scene.tiles?.addSolids([x, z, x, z], objects);
        const { floor } = roomAt(scene, body, hull);
        met.sea += Number(support === "water" && body.y < (scene.tiles?.info.waterM ?? -Infinity));
        met.object += objects.filter((it) => it.footprint(x, z).gapM < wider.radiusM).length;
        met.meshFloor += Number(support === "solid" && !!floor && !(floor instanceof Solid));
        met.meshWall += scene
          .meshesNear(body, 3)
          .filter((it) => it.intrusion(body, wider, 0)).length;
      }
    }
  }
  expect(Object.entries(met).filter(([, count]) => count < 10)).toEqual([]);
});
