// What is drawn of a world apart from its entities: its declarations, tiles, zones and assets.
import type { Assets, Terrain, Vec3, WorldInfo } from "@throng/client";
import type { HeldLand } from "@throng/viewer";
import type { Json } from "../api/values.js";
import * as sdk from "../sdk.js";

const CHORES_MS = 2;

export class Holdings {
  info: sdk.WorldMessage | undefined;
  /** Absent until a bounded world's terrain has come too. */
  world: WorldInfo | undefined;
  readonly land: HeldLand;
  readonly assets: Assets;
  readonly streaming: sdk.Streaming;
  /** Its callbacks for a tile run before anything can draw that tile. */
  readonly listeners = new sdk.Listeners();
  private readonly downloads: sdk.Downloads;
  private readonly closing = new AbortController();
  private adopted = "";

  /** What is nearest to `focusM` loads first. */
  constructor(focusM: Vec3) {
    const streaming = (this.streaming = new sdk.Streaming([], {
      body: () => ({ x: focusM.x, z: focusM.z, vx: 0, vz: 0, yaw: 0 }),
      onReshape: () => {},
    }));
    const { tiling, zoning, wants } = streaming;
    this.downloads = new sdk.Downloads(
      wants,
      () => "/content/",
      () => this.dispatch(),
    );
    this.assets = sdk.assetsOf(streaming, this.listeners);
    this.land = {
      tiles: tiling.shown,
      zones: zoning.shown,
      get info() {
        return tiling.ground?.info;
      },
      tile: (level, x, z) => tiling.shown.get(sdk.keyOf({ level, at: [x, z] })),
    };
  }

  /** Whether a near tile is on its way. */
  get awaitsGround(): boolean {
    return this.streaming.wants.inOrder().some(({ kind }) => kind === "ground" || kind === "blend");
  }

  /** Takes the protocol's `World` and `Scenery`. `info` is set before this first waits. */
  async adopt(declared: { info: Json; scenery: Json }): Promise<void> {
    // The renderer builds all anew for a new object, even an equal one.
    const text = JSON.stringify([declared.info, declared.scenery]);
    if (text === this.adopted) return;
    this.adopted = text;
    try {
      const info = (this.info = sdk.readWorld(declared.info));
      const scenery = (declared.scenery as Json[]).map(sdk.readPiece);
      this.streaming.adopt(info);
      const terrain: Terrain | undefined = await sdk.fetchTerrain(
        location.origin,
        info.terrainHash,
        this.closing.signal,
      );
      if (info === this.info) this.world = sdk.publicWorld(info, terrain, scenery);
    } catch (error) {
      this.adopted = "";
      throw error;
    }
  }

  /** Nothing where no near tile has loaded. */
  heightM(x: number, z: number): number | undefined {
    const { ground } = this.streaming.tiling;
    if (!ground) return this.world?.terrain?.heightM(x, z);
    return ground.containing(x, z) && ground.heightM(x, z);
  }

  /** Does a frame's share of unpacking zones. */
  work(): void {
    const { chores } = this.streaming;
    const endMs = performance.now() + CHORES_MS;
    while (!chores.isEmpty && performance.now() < endMs) chores.step();
    this.dispatch();
  }

  close(): void {
    this.closing.abort();
    this.downloads.close();
    this.streaming.library.close();
  }

  private dispatch(): void {
    this.listeners.dispatch(this.streaming.events, () => true);
  }
}
