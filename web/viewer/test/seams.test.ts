// Endless land has no hole, overlap, crack or seam of light, between tiles or levels of detail.
import type { LandInfo, TileLevel, Tile } from "@throng/client";
import { Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { QUALITIES } from "../src/quality.js";
import { finish } from "../src/scene/budget.js";
import { type Chosen, chooseChunks, sideOfM } from "../src/scene/land/chunks.js";
import { makePatch, Quilt } from "../src/scene/land/endless/quilt.js";
import { frameAbout, survey } from "../src/scene/land/endless/survey.js";
import { bakeLandMap } from "../src/scene/land/map.js";
import { hash } from "../src/scene/noise.js";
import { drawnHeightM } from "./triangles.js";

/** To either side of an edge. */
const STEP_M = 1e-3;

describe.each([
  { tileM: 256, samples: 129, middle: 0 },
  { tileM: 500, samples: 128, middle: 2000 },
  { tileM: 32, samples: 9, middle: -31_248 },
])("tiles of $tileM m and $samples samples, about tile $middle", ({ tileM, samples, middle }) => {
  const info = { tileM, samples, horizonM: tileM * 8, textures: [], objects: new Map() };
  const tiles = tilesAbout(info, middle);
  const land = {
    tile: (level: TileLevel, x: number, z: number) => tiles.get(`${level}/${x}/${z}`),
  };
  const middleM = middle * tileM;
  const placeM = (seed: number, spanTiles: number) =>
    [0, 1].map((axis) => middleM + (hash(seed, axis, 0) - 0.5) * spanTiles * tileM);
  const quilt = new Quilt();
  for (const tile of tiles.values()) quilt.set(tile.key, finish(makePatch(tile)));
  const views = Object.values(QUALITIES).map((quality, seed) => {
    const [x, z] = placeM(seed, 2);
    return chooseChunks(quilt, new Vector3(x, heightM(x, z) + 3, z), quality).chosen;
  });

  test("each place is drawn once, and from its near tile if that has loaded", () => {
    for (const chosen of views) {
      for (let seed = 0; seed < 150; seed++) {
        const [x, z] = placeM(seed, seed % 2 ? 6 : 15);
        const near = land.tile(0, Math.floor(x / tileM), Math.floor(z / tileM));

        const drawn = drawnAt(chosen, x, z);

        expect(drawn).toHaveLength(1);
        if (near) expect(drawn[0].chunk.sheet.heightsM).toBe(near.heightsM);
      }
    }
  });

  test("where two chunks meet at different heights, the higher one's skirt closes the gap", () => {
    let gaps = 0;
    for (const chosen of views) {
      chosen.forEach(({ chunk }, seed) => {
        const { cornerM, spacingM } = chunk.sheet;
        const [x, z] = [cornerM[0] + chunk.column * spacingM, cornerM[1] + chunk.row * spacingM];
        const alongM = hash(seed, 0, 1) * Math.min(sideOfM(chunk), tileM) * 0.9 + STEP_M;
        const west = [-STEP_M, STEP_M].flatMap((by) => drawnAt(chosen, x + by, z + alongM));
        const north = [-STEP_M, STEP_M].flatMap((by) => drawnAt(chosen, x + alongM, z + by));
        for (const sides of [west, north].filter((each) => each.length === 2)) {
          const [low, high] = sides.sort((a, b) => a.drawnM - b.drawnM);
          gaps += Number(high.drawnM - low.drawnM > 0.1);
          expect(high.drawnM - high.skirtM).toBeLessThan(low.drawnM);
        }
      });
    }
    expect(gaps).toBeGreaterThan(10);
  });

  test.each([0, 1] as const)("level %i is lit just as if it had never been cut up", (level) => {
    const made = new Map<string, Tile>();
    const tile = (_: TileLevel, x: number, z: number) => {
      if (!made.has(`${x}/${z}`)) made.set(`${x}/${z}`, tileAt(info, level, x, z));
      return made.get(`${x}/${z}`);
    };
    const frame = frameAbout(info, level, middleM + 7, middleM - 7);

    const { sheet } = finish(survey({ tile }, frame));

    const uncut = sheet.heightsM.map((_, at) => {
      const samples = [at % frame.side, Math.floor(at / frame.side)];
      const [x, z] = samples.map((n, axis) => frame.first[axis] + n * frame.stride);
      return heightM(x * frame.spacingM, z * frame.spacingM);
    });
    const [cut, expected] = [sheet.heightsM, uncut].map(
      (heightsM) => finish(bakeLandMap({ ...sheet, heightsM }, 1)).texels,
    );
    expect(cut.findIndex((value, at) => value !== expected[at])).toBe(-1);
  });

  test("beside a missing tile, the near map fades into the far one", () => {
    const frame = frameAbout(info, 0, middleM, middleM);

    const { blends } = finish(survey(land, frame));

    const row = frame.side / 2 + 1;
    const shares = Array.from({ length: frame.side }, (_, x) => blends[(row * frame.side + x) * 4]);
    const steps = shares.slice(1).map((share, x) => Math.abs(share - shares[x]));
    expect([Math.min(...shares), Math.max(...shares)]).toEqual([0, 255]);
    expect(Math.max(...steps)).toBeLessThanOrEqual(Math.ceil((255 * 8) / (samples - 1)) + 1);
  });
});

function drawnAt(chosen: readonly Chosen[], x: number, z: number) {
  return chosen.flatMap((each) => {
    const drawnM = drawnHeightM(each.chunk, x, z);
    return drawnM === undefined ? [] : { ...each, drawnM };
  });
}

/** Hills with cliffs and rubble, which a coarse chunk gets badly wrong. */
function heightM(x: number, z: number): number {
  const hills = 40 * Math.sin(x / 170) * Math.cos(z / 230) + 9 * Math.abs(Math.sin((x + z) / 31));
  return Math.round((hills + Math.sin(x / 2.3) * Math.sin(z / 3.1)) * 64) / 64;
}

/** Four far tiles that meet at the middle, and near ones about it, of which one has not loaded. */
function tilesAbout(info: LandInfo, middle: number): Map<string, Tile> {
  const tiles = [-2, -1, 0, 1].flatMap((z) =>
    [-2, -1, 0, 1].flatMap((x) =>
      x === 1 && z === 0 ? [] : tileAt(info, 0, middle + x, middle + z),
    ),
  );
  for (const z of [-1, 0]) {
    for (const x of [-1, 0]) tiles.push(tileAt(info, 1, middle / 8 + x, middle / 8 + z));
  }
  return new Map(tiles.map((tile) => [tile.key, tile]));
}

function tileAt(info: LandInfo, level: TileLevel, x: number, z: number): Tile {
  const [sideM, samples] = level === 0 ? [info.tileM, info.samples] : [info.tileM * 8, 129];
  const spacingM = sideM / (samples - 1);
  const atM = (tile: number, sample: number) => (tile * (samples - 1) + sample) * spacingM;
  const heightsM = new Float32Array(samples ** 2).map((_, at) =>
    heightM(atM(x, at % samples), atM(z, Math.floor(at / samples))),
  );
  return {
    key: `${level}/${x}/${z}`,
    level,
    at: [x, z],
    cornerM: [x * sideM, z * sideM],
    sideM,
    samples,
    spacingM,
    heightsM,
    blend: undefined,
    versions: { heights: 1, blend: 0, objects: 0 },
    objects: () => [],
  };
}
