// Which tiles and zones there are about a place, and how to ask for them.
import type { LandInfo, TileLevel } from "@throng/client";
import { call } from "../server/calls.js";
import type { Bounds } from "../api/values.js";
import type { TileFiles, ZoneFile } from "../api/land.js";
import { boundsAround, distanceToM, inGrid } from "../sdk.js";

const NEAR = { reachM: 400, mostTiles: 3 };
const TILES_PER_FAR = 8;

export interface Place {
  level: TileLevel;
  at: [number, number];
}

export interface Atlas {
  /** Of each level, the nearest is first. `slack` widens the reach by that share of a tile. */
  places(info: LandInfo, x: number, z: number, slack: number): Place[];
  tiles(places: Place[]): Promise<TileFiles[]>;
  zones(bounds: Bounds): Promise<ZoneFile[]>;
}

export const WORLD_ATLAS: Atlas = {
  places({ tileM, horizonM }, x, z, slack) {
    const nearM = Math.min(NEAR.reachM, NEAR.mostTiles * tileM);
    const farSideM = tileM * TILES_PER_FAR;
    return [
      ...within(0, tileM, x, z, nearM + slack * tileM),
      ...within(1, farSideM, x, z, horizonM + slack * farSideM),
    ];
  },
  tiles: async (keys) => (await call("land/tiles", { keys })).tiles,
  zones: async (bounds) => (await call("land/zones", { bounds })).zones,
};

function within(level: TileLevel, sideM: number, x: number, z: number, reachM: number): Place[] {
  const [west, north, east, south] = inGrid(boundsAround(x, z, reachM), sideM);
  const found: { place: Place; distanceM: number }[] = [];
  for (let row = north; row <= south; row++) {
    for (let column = west; column <= east; column++) {
      const square = boundsAround((column + 0.5) * sideM, (row + 0.5) * sideM, sideM / 2);
      const distanceM = distanceToM(square, x, z);
      if (distanceM <= reachM) found.push({ place: { level, at: [column, row] }, distanceM });
    }
  }
  return found.sort((a, b) => a.distanceM - b.distanceM).map(({ place }) => place);
}
