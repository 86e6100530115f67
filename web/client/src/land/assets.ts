// The world's assets, each loaded once and kept while anything holds it.
import { isNear, type Wants } from "../content/wants.js";
import type { Listing } from "../wire/land.js";
import type { Asset, AssetHold, PendingContent } from "./api.js";

const LARGE_BYTES = 256 << 10;
const MODEL = /\.(glb|gltf)$/i;

/** One path's asset, and who holds it. */
class Shelf {
  asset: Asset | undefined;
  withdraw: (() => void) | undefined;
  /** With those who wait for each one's `load`. */
  readonly holds = new Map<AssetHold, ((asset: Asset | undefined) => void)[]>();

  distanceM(): number {
    let nearestM = Infinity;
    for (const { distanceM } of this.holds.keys()) nearestM = Math.min(nearestM, distanceM);
    return nearestM;
  }

  answer(hold: AssetHold, asset: Asset | undefined): void {
    for (const resolve of this.holds.get(hold)?.splice(0) ?? []) resolve(asset);
  }
}

export class Library {
  listed: ReadonlyMap<string, Listing> = new Map();
  private readonly shelves = new Map<string, Shelf>();

  constructor(private readonly wants: Wants) {}

  get bytes(): number {
    return [...this.shelves.values()].reduce((sum, it) => sum + (it.asset?.bytes.length ?? 0), 0);
  }

  acquire(path: string, distanceM = 0): AssetHold {
    const shelf = this.shelves.get(path) ?? new Shelf();
    const { wants } = this;
    const hold: AssetHold = {
      get distanceM() {
        return distanceM;
      },
      set distanceM(newM) {
        if (shelf.withdraw && isNear(newM) && !isNear(distanceM)) wants.onChange?.();
        distanceM = newM;
      },
      load: () =>
        new Promise((resolve) => {
          const waiting = shelf.holds.get(hold);
          if (waiting && shelf.withdraw) waiting.push(resolve);
          else resolve(waiting && shelf.asset);
        }),
      release: () => this.release(path, shelf, hold),
    };
    shelf.holds.set(hold, []);
    this.shelves.set(path, shelf);
    if (shelf.holds.size === 1) this.restock(path, shelf);
    else if (shelf.withdraw) wants.onChange?.();
    return hold;
  }

  /** Returns the paths that have changed. */
  relist(listed: ReadonlyMap<string, Listing>): string[] {
    const old = this.listed;
    this.listed = listed;
    const paths = [...new Set([...old.keys(), ...listed.keys()])];
    const changed = paths.filter((path) => old.get(path)?.hash !== listed.get(path)?.hash);
    for (const path of changed) {
      const shelf = this.shelves.get(path);
      if (shelf) this.restock(path, shelf);
    }
    return changed;
  }

  close(): void {
    for (const shelf of this.shelves.values())
      for (const hold of shelf.holds.keys()) hold.release();
    this.listed = new Map();
  }

  private release(path: string, shelf: Shelf, hold: AssetHold): void {
    shelf.answer(hold, undefined);
    if (!shelf.holds.delete(hold) || shelf.holds.size > 0) return;
    this.shelves.delete(path);
    this.stock(shelf, undefined);
  }

  private restock(path: string, shelf: Shelf): void {
    const blob = this.listed.get(path);
    if (!blob) return this.stock(shelf, undefined);
    shelf.withdraw?.();
    shelf.withdraw = this.wants.add({
      kind: kindOf(path, blob),
      name: path,
      blob,
      form: { as: "bytes" },
      distanceM: () => shelf.distanceM(),
      deliver: (bytes) => this.stock(shelf, { hash: blob.hash, bytes }),
    });
  }

  private stock(shelf: Shelf, asset: Asset | undefined): void {
    shelf.withdraw?.();
    shelf.withdraw = undefined;
    shelf.asset = asset;
    for (const hold of shelf.holds.keys()) shelf.answer(hold, asset);
  }
}

function kindOf(path: string, { bytes }: Listing): PendingContent["kind"] {
  return MODEL.test(path) ? "model" : bytes < LARGE_BYTES ? "small" : "large";
}
