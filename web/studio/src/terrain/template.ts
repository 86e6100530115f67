// A template to edit by itself: one tile, with plain ground running out from its edges.
import type { LandInfo, Tile } from "@throng/client";
import type { HeldLand } from "@throng/viewer";
import { keyOf } from "../sdk.js";
import { call } from "../server/calls.js";
import type { Atlas } from "../spectator/atlas.js";

/** The renderer hides in fog where tiles end, so there are this many on each side. */
const APRON_TILES = 3;

export function atlasOf(template: string): Atlas {
  return {
    places: () => [{ level: 0, at: [0, 0] }],
    async tiles() {
      const { templates } = await call("land/templates", {});
      const found = templates.find(({ name }) => name === template);
      if (!found) throw new Error(`the world has no template named ${template}`);
      return [found.tile];
    },
    zones: async () => [],
  };
}

export class TemplateLand implements HeldLand {
  readonly tiles = new Map<string, Tile>();
  readonly zones = new Map();
  info: LandInfo | undefined;
  private source: LandInfo | undefined;

  constructor(private readonly held: HeldLand) {}

  tile(level: Tile["level"], x: number, z: number): Tile | undefined {
    return this.tiles.get(keyOf({ level, at: [x, z] }));
  }

  update(): void {
    const { info } = this.held;
    // A template is lifted to where it is laid, so the sea's height means nothing to it.
    if (info !== this.source) this.info = info && { ...info, waterM: undefined };
    this.source = info;
    const tile = this.held.tile(0, 0, 0);
    if (!tile) return;
    // Its edges are locked, so the apron outlasts edits.
    if (this.tile(0, 0, 0)?.samples !== tile.samples) {
      for (let z = -APRON_TILES; z <= APRON_TILES; z++) {
        for (let x = -APRON_TILES; x <= APRON_TILES; x++) {
          const apron = apronOf(tile, x, z);
          this.tiles.set(apron.key, apron);
        }
      }
    }
    this.tiles.set(tile.key, tile);
  }
}

function apronOf(tile: Tile, x: number, z: number): Tile {
  const { sideM, samples, spacingM } = tile;
  const nearest = (sample: number, side: number) =>
    side === 0 ? sample : side < 0 ? 0 : samples - 1;
  const heightsM = tile.heightsM.map((_, at) => {
    return tile.heightsM[nearest(Math.floor(at / samples), z) * samples + nearest(at % samples, x)];
  });
  const place = { level: 0, at: [x, z] } as const;
  return {
    ...place,
    ...{ key: keyOf(place), cornerM: [x * sideM, z * sideM], sideM, samples, spacingM, heightsM },
    blend: undefined,
    versions: { heights: 0, blend: 0, objects: 0 },
    objects: () => [],
  };
}
