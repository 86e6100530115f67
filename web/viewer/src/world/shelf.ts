// Keeps one decoded copy of each asset for as long as anything holds it, and renews it on a change.
import type { Asset, AssetHold, Assets } from "@throng/client";

/** What is let go stays this long, since things that leave the view often come straight back. */
const LINGER_S = 5;

/** How one kind of asset is made, and unmade. `Key` is an asset's path, and how it is wanted. */
export interface Craft<Key, Value> {
  make(asset: Asset, key: Key): Promise<Value>;
  discard(value: Value): void;
  /** Called once for each version that fails. */
  report(path: string, reason: string): void;
}

export interface Held<Value> {
  /** The newest version that has loaded. The one before it is discarded. */
  readonly value: Value | undefined;
  /** Then it has no value. */
  readonly hasFailed: boolean;
  /** Says how far from the player something needs it, which decides how soon it loads. */
  needAt(distanceM: number): void;
  release(): void;
}

class Entry<Key, Value> implements Held<Value> {
  value: Value | undefined;
  hasFailed = false;
  /** Of the version that is shown or on its way. Empty if the world has none. */
  hash: string | undefined;
  loading: AssetHold | undefined;
  holds = 0;
  unheldS = 0;
  nearestM = Infinity;

  constructor(readonly key: Key) {}

  needAt(distanceM: number): void {
    this.nearestM = Math.min(this.nearestM, distanceM);
  }

  release(): void {
    this.holds -= 1;
    this.unheldS = 0;
  }
}

export class Shelf<Key extends { readonly path: string }, Value> {
  private readonly entries = new Map<string, Entry<Key, Value>>();
  private assets: Assets | undefined;
  private stopListening: (() => void) | undefined;

  constructor(private readonly craft: Craft<Key, Value>) {}

  /** Release each hold once. */
  hold(key: Key): Held<Value> {
    const name = JSON.stringify(key);
    let entry = this.entries.get(name);
    if (!entry) this.entries.set(name, (entry = new Entry(key)));
    entry.holds += 1;
    return entry;
  }

  /** Starts the loads that are due, and discards what has long been unheld. */
  update(assets: Assets, elapsedS: number): void {
    const isNewClient = assets !== this.assets;
    if (isNewClient) {
      this.stopListening?.();
      // A change need not wait for a frame, which without a GPU can be long in coming.
      this.stopListening = assets.on("change", (path) => this.renew(path, assets));
    }
    this.assets = assets;
    for (const [name, entry] of this.entries) {
      if (entry.holds === 0 && (entry.unheldS += elapsedS) > LINGER_S) {
        this.entries.delete(name);
        this.empty(entry);
        continue;
      }
      const hash = assets.listed.get(entry.key.path)?.hash ?? "";
      // A client lists nothing until it has joined, and a file can go before the zone that uses it.
      if (hash === "" && (entry.value !== undefined || assets.listed.size === 0)) continue;
      if (hash !== entry.hash || (isNewClient && entry.loading))
        void this.load(entry, hash, assets);
      else if (entry.loading) entry.loading.distanceM = entry.nearestM;
      entry.nearestM = Infinity;
    }
  }

  /** Discards every value. What is still held loads again at the next update. */
  forget(): void {
    for (const entry of this.entries.values()) this.empty(entry);
    this.stopListening?.();
    this.assets = undefined;
  }

  private renew(path: string, assets: Assets): void {
    const hash = assets.listed.get(path)?.hash;
    for (const entry of this.entries.values()) {
      const isStale = entry.key.path === path && hash !== entry.hash;
      if (isStale && hash !== undefined) void this.load(entry, hash, assets);
    }
  }

  private async load(entry: Entry<Key, Value>, hash: string, assets: Assets): Promise<void> {
    const { key } = entry;
    entry.loading?.release();
    entry.hash = hash;
    const loading = (entry.loading = assets.acquire(key.path, entry.nearestM));
    const isWanted = () => entry.loading === loading;
    try {
      if (hash === "") throw new Error("the world has no such file");
      const asset = await loading.load();
      if (!isWanted()) return;
      // A client that has closed gives nothing, and the next one is asked anew.
      if (!asset) return void (entry.hash = undefined);
      const value = await this.craft.make(asset, key);
      if (isWanted()) this.replace(entry, value);
      else this.craft.discard(value);
    } catch (error) {
      if (!isWanted()) return;
      this.replace(entry, undefined);
      entry.hasFailed = true;
      this.craft.report(key.path, error instanceof Error ? error.message : String(error));
    } finally {
      if (isWanted()) this.endLoad(entry);
    }
  }

  private replace(entry: Entry<Key, Value>, value: Value | undefined): void {
    if (entry.value !== undefined) this.craft.discard(entry.value);
    entry.value = value;
    entry.hasFailed = false;
  }

  private endLoad(entry: Entry<Key, Value>): void {
    entry.loading?.release();
    entry.loading = undefined;
  }

  private empty(entry: Entry<Key, Value>): void {
    this.endLoad(entry);
    this.replace(entry, undefined);
    entry.hash = undefined;
  }
}
