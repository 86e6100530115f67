// Keeps the tiles and zones about the camera loaded and fresh, one request at a time.
import type { Vec3 } from "@throng/client";
import { boundsAround, keyOf, readTile, readZone } from "../sdk.js";
import type { Atlas, Place } from "./atlas.js";
import type { Holdings } from "./holdings.js";

/** The server may have to make new tiles, so few of those are asked for at once. */
const BATCH = { newNear: 9, newFar: 4, known: 64 };
const ZONES = { reachM: 700, againAfterM: 150 };
const KEPT_SLACK = 0.5;
const RETRY_MS = 2000;

export class Surroundings {
  private readonly tiles = new Map<string, { level: number; askedAtMs: number; files: string }>();
  private zones: { x: number; z: number; askedAtMs: number } | undefined;
  private grid = "";
  private staleBeforeMs = 0;
  private restsUntilMs = 0;

  constructor(
    private readonly holdings: Holdings,
    private readonly atlas: Atlas,
    /** Called with nothing after each request that succeeds. */
    private readonly report: (error?: unknown) => void,
  ) {}

  /** Has everything asked for again. What is shown stays until its replacement has loaded. */
  invalidate(): void {
    this.staleBeforeMs = performance.now();
  }

  /** Whether every near tile is as the server had it at that time, or later. */
  isFreshSince(timeMs: number): boolean {
    const isFresh = [...this.tiles.values()].every((it) => it.level > 0 || it.askedAtMs >= timeMs);
    return isFresh && !this.holdings.awaitsGround;
  }

  /** Starts the most urgent request, unless one is under way. */
  update(focusM: Vec3): void {
    if (performance.now() < this.restsUntilMs || !this.holdings.world) return;
    const request = this.askNext(focusM);
    if (!request) return;
    this.restsUntilMs = Infinity;
    const rest = (restMs: number, error?: unknown) => {
      this.restsUntilMs = performance.now() + restMs;
      this.report(error);
    };
    request.then(
      () => rest(0),
      (error) => rest(RETRY_MS, error),
    );
  }

  private askNext({ x, z }: Vec3): Promise<void> | undefined {
    const { info } = this.holdings.land;
    // Tiles of another size have all been dropped.
    const grid = `${info?.tileM} ${info?.samples}`;
    if (grid !== this.grid) this.tiles.clear();
    this.grid = grid;
    if (!info) return this.askZones(x, z);
    const [wanted, held] = [0, KEPT_SLACK].map((slack) => this.atlas.places(info, x, z, slack));
    this.keepOnly(held);
    const askedAtMs = (place: Place) => this.tiles.get(keyOf(place))?.askedAtMs;
    const missing = (level: number) =>
      wanted.filter((it) => it.level === level && askedAtMs(it) === undefined);
    const stale = (level: number) =>
      held.filter((it) => it.level === level && (askedAtMs(it) ?? Infinity) < this.staleBeforeMs);
    return (
      this.askTiles(missing(0), BATCH.newNear) ??
      this.askTiles(stale(0), BATCH.known) ??
      this.askZones(x, z) ??
      this.askTiles(missing(1), BATCH.newFar) ??
      this.askTiles(stale(1), BATCH.newFar)
    );
  }

  private keepOnly(places: Place[]): void {
    const kept = new Set(places.map(keyOf));
    for (const key of this.tiles.keys()) {
      if (kept.has(key)) continue;
      this.tiles.delete(key);
      this.holdings.streaming.tiling.drop(key);
    }
  }

  private askTiles(places: Place[], most: number): Promise<void> | undefined {
    if (places.length === 0) return undefined;
    const askedAtMs = performance.now();
    const asked = places.slice(0, most);
    return this.atlas.tiles(asked).then((answers) => {
      for (const answer of answers) {
        const [notice, files] = [readTile(answer), JSON.stringify(answer)];
        // Telling it of the tile that it has would take back the strokes that are shown on that.
        if (files !== this.tiles.get(keyOf(notice))?.files)
          this.holdings.streaming.tiling.tell(notice);
        this.tiles.set(keyOf(notice), { level: notice.level, askedAtMs, files });
      }
      if (answers.length < asked.length) throw new Error("the server left out some tiles");
    });
  }

  private askZones(x: number, z: number): Promise<void> | undefined {
    const last = this.zones;
    const isNear = last && Math.hypot(x - last.x, z - last.z) < ZONES.againAfterM;
    if (isNear && last.askedAtMs >= this.staleBeforeMs) return undefined;
    const askedAtMs = performance.now();
    return this.atlas.zones(boundsAround(x, z, ZONES.reachM)).then((answers) => {
      const { zoning } = this.holdings.streaming;
      zoning.markStale();
      for (const answer of answers) zoning.tell(readZone(answer));
      zoning.dropStale();
      this.zones = { x, z, askedAtMs };
    });
  }
}
