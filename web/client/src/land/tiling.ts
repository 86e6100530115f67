// The tiles that the server has told of, from the telling until they are dropped.
import type { Decoded, Form } from "../content/decoding.js";
import type { Bounds } from "../space/bounds.js";
import { Tiles } from "../space/tiles.js";
import type { Blob } from "../wire/land.js";
import type { Edits, TileNotice } from "../wire/streamed.js";
import type { LandInfo } from "./api.js";
import type { Supply } from "./supply.js";
import { HeldTile, keyOf } from "./tile.js";

/** A far tile's steps of height are this many times as high. */
const FAR_STEP = 8;

interface Told {
  readonly notice: TileNotice;
  readonly tile: HeldTile;
  readonly withdrawals: (() => void)[];
  isStale: boolean;
}

export class Tiling {
  /** Absent in a bounded world. */
  ground: Tiles | undefined;
  /** One that has been replaced stays here until its replacement has loaded. */
  readonly shown = new Map<string, HeldTile>();
  private readonly told = new Map<string, Told>();

  constructor(
    private readonly supply: Supply,
    private readonly onReshape: (bounds: Bounds) => void,
  ) {}

  get bytes(): number {
    return [...this.shown.values()].reduce((sum, tile) => sum + tile.bytes, 0);
  }

  adopt(info: LandInfo | undefined): void {
    const old = this.ground?.info;
    if (asText(info) === asText(old)) return;
    if (info?.tileM !== old?.tileM || info?.samples !== old?.samples) {
      for (const key of this.told.keys()) this.drop(key);
    }
    if (info && this.ground) this.ground.adopt(info);
    else this.ground = info && new Tiles(info);
    if (asText(info?.objects) === asText(old?.objects)) return;
    for (const tile of this.shown.values()) {
      if (!tile.pixels) continue;
      tile.touch("objects");
      this.supply.events.push(["tile", tile]);
    }
  }

  tell(notice: TileNotice): void {
    if (!this.ground) return;
    const old = this.told.get(keyOf(notice));
    if (old && asText(old.notice) === asText(notice)) {
      old.isStale = false;
      return this.change(old.tile, (tile) => tile.resetEdits());
    }
    old?.withdrawals.forEach((withdraw) => withdraw());
    const tile = new HeldTile(notice, notice.objects !== undefined, this.ground);
    this.told.set(tile.key, { notice, tile, withdrawals: this.load(tile, notice), isStale: false });
  }

  edit(edits: Edits): void {
    const told = this.told.get(keyOf({ level: 0, at: edits.at }));
    if (told) this.change(told.tile, (tile) => tile.edit(edits));
  }

  drop(key: string): void {
    this.told.get(key)?.withdrawals.forEach((withdraw) => withdraw());
    this.told.delete(key);
    const tile = this.shown.get(key);
    if (!tile) return;
    this.shown.delete(key);
    if (tile.level === 0) this.ground?.set(tile.at, undefined);
    this.supply.events.push(["dropTile", tile]);
  }

  markStale(): void {
    for (const told of this.told.values()) told.isStale = true;
  }

  dropStale(): void {
    for (const [key, { isStale }] of this.told) if (isStale) this.drop(key);
  }

  private load(tile: HeldTile, { base, height, objects, blend }: TileNotice): (() => void)[] {
    const { key: name, samples, level } = tile;
    const want = <F extends Form>(blob: Blob, form: F, take: (value: Decoded<F>) => void) =>
      this.supply.wants.add({
        kind: level > 0 ? "far" : form.as === "blend" ? "blend" : "ground",
        name,
        blob,
        form,
        distanceM: () => this.supply.distanceM(tile.boundsM),
        deliver: (value) => {
          take(value);
          if (tile.hasGround) this.show(tile);
        },
      });
    const step = level > 0 ? FAR_STEP : 1;
    return [
      want(height, { as: "heights", samples, base, step }, (it) => tile.loadHeights(it)),
      ...(objects ? [want(objects, { as: "objects", samples }, (it) => tile.loadObjects(it))] : []),
      want(blend, { as: "blend", samples }, (it) => tile.loadBlend(it)),
    ];
  }

  private show(tile: HeldTile): void {
    const old = this.shown.get(tile.key);
    this.supply.events.push(["tile", tile]);
    if (old === tile) return;
    if (!tile.blend) tile.oldBlend = old?.blend;
    this.shown.set(tile.key, tile);
    if (tile.level > 0) return;
    this.ground?.set(tile.at, tile);
    this.onReshape(tile.boundsM);
  }

  private change(tile: HeldTile, change: (tile: HeldTile) => boolean): void {
    const { heights } = tile.versions;
    if (!change(tile) || !tile.hasGround) return;
    this.supply.events.push(["tile", tile]);
    if (tile.versions.heights !== heights) this.onReshape(tile.boundsM);
  }
}

function asText(value: unknown): string | undefined {
  return JSON.stringify(value, (_, part) => (part instanceof Map ? [...part] : part));
}
