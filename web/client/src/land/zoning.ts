// The zones that the server has told of: their documents for drawing, and their layers for the motor.
import type { Batch } from "../content/decoding.js";
import { Layer, Layers } from "../space/layers.js";
import type { Blob, Listing } from "../wire/land.js";
import type { ZoneNotice } from "../wire/streamed.js";
import type { Zone, ZoneContent } from "./api.js";
import { Colliders, type Holder } from "./colliders.js";
import type { Supply } from "./supply.js";

interface Told {
  notice: ZoneNotice;
  isStale: boolean;
  /** Stops the fetching, unpacking or indexing that is under way. */
  cancel?: () => void;
  /** The notice's, once that has loaded, and the paths of its solid models. */
  loaded?: { readonly zone: Zone; readonly solidModels: ReadonlySet<string> };
  /** The colliders of those models by path, and what holds them. */
  held?: { readonly blobs: ReadonlyMap<string, Blob>; readonly holder: Holder };
  /** It may be that of a zone that the notice replaces. */
  layer?: Layer;
}

export class Zoning {
  readonly layers = new Layers();
  /** One that has been replaced stays here until its replacement has loaded. */
  readonly shown = new Map<string, Zone>();
  private readonly told = new Map<string, Told>();
  private readonly colliders: Colliders;
  private assets: ReadonlyMap<string, Listing> = new Map();

  constructor(private readonly supply: Supply) {
    this.colliders = new Colliders(supply);
  }

  /** A document counts for as much as its JSON. */
  get bytes(): number {
    const loaded = [...this.told.values()].filter((told) => told.loaded);
    return loaded.reduce((sum, { notice }) => sum + notice.blob.bytes, this.colliders.bytes);
  }

  adopt(assets: ReadonlyMap<string, Listing>): void {
    this.assets = assets;
    for (const told of this.told.values()) {
      const hasChanged = (path: string) =>
        told.held?.blobs.get(path)?.hash !== assets.get(path)?.collider?.hash;
      if ([...(told.loaded?.solidModels ?? [])].some(hasChanged)) this.holdColliders(told);
    }
  }

  tell(notice: ZoneNotice): void {
    const { name, blob, boundsM, isFar } = notice;
    const old = this.told.get(name);
    if (old) old.isStale = false;
    if (JSON.stringify(old?.notice) === JSON.stringify(notice)) return;
    old?.cancel?.();
    const told: Told = Object.assign(old ?? { isStale: false }, { notice, loaded: undefined });
    this.told.set(name, told);
    this.layers.setAwaited(name, isFar || told.layer ? undefined : boundsM);
    told.cancel = this.supply.wants.add({
      kind: isFar ? "far" : "zone",
      name,
      blob,
      form: { as: "zone" },
      distanceM: () => this.supply.distanceM(boundsM),
      deliver: (batches) => (told.cancel = this.supply.chores.add(this.unpack(told, batches))),
    });
  }

  drop(name: string): void {
    const [told, zone] = [this.told.get(name), this.shown.get(name)];
    if (!told) return;
    told.cancel?.();
    this.release(told.held);
    this.setLayer(told, undefined);
    this.told.delete(name);
    this.shown.delete(name);
    if (zone) this.supply.events.push(["dropZone", zone]);
  }

  markStale(): void {
    for (const told of this.told.values()) told.isStale = true;
  }

  dropStale(): void {
    for (const [name, { isStale }] of this.told) if (isStale) this.drop(name);
  }

  private *unpack(told: Told, batches: Batch[]): Generator<void> {
    const document = { pieces: [], models: [], lights: [], sounds: [], floors: [] };
    for (const [list, items] of batches) {
      document[list].push(...(JSON.parse(items) as never[]));
      yield;
    }
    const { name, boundsM, isFar } = told.notice;
    const zone: Zone = { ...(document satisfies ZoneContent), name, boundsM, isFar };
    const solids = isFar ? [] : zone.models.filter(({ solid }) => solid);
    told.loaded = { zone, solidModels: new Set(solids.map(({ file }) => file)) };
    this.shown.set(name, zone);
    this.supply.events.push(["zone", zone]);
    this.holdColliders(told);
  }

  /** The old are released last, so that those that it keeps are not loaded again. */
  private holdColliders(told: Told): void {
    if (!told.loaded) return;
    const { held: old, loaded } = told;
    const blobs = new Map<string, Blob>();
    const onLoad = () => {
      const areAllIn = [...blobs.values()].every((blob) => this.colliders.get(blob));
      if (told.loaded !== loaded || !areAllIn) return;
      told.cancel = this.supply.chores.add(this.index(told, loaded.zone, blobs));
    };
    const holder = { boundsM: loaded.zone.boundsM, onLoad };
    for (const path of loaded.solidModels) {
      const blob = this.assets.get(path)?.collider;
      if (!blob) continue;
      blobs.set(path, blob);
      this.colliders.hold(path, blob, holder);
    }
    told.held = { blobs, holder };
    this.release(old);
    told.cancel?.();
    onLoad();
  }

  private *index(told: Told, zone: Zone, blobs: ReadonlyMap<string, Blob>): Generator<void> {
    const layer = zone.isFar ? undefined : new Layer(zone.name);
    if (layer) yield* layer.fill(zone, (path) => this.colliders.get(blobs.get(path)));
    this.setLayer(told, layer);
  }

  private setLayer(told: Told, layer: Layer | undefined): void {
    if (told.layer) this.layers.remove(told.layer);
    if (layer) this.layers.add(layer);
    told.layer = layer;
    this.layers.setAwaited(told.notice.name, undefined);
  }

  private release(held: Told["held"]): void {
    held?.blobs.forEach((blob) => this.colliders.release(blob, held.holder));
  }
}
