// Content that was fetched before, by its hash. When it is full, what was used longest ago goes.
//
// A browser keeps it in IndexedDB, which unlike the Cache API is there on plain HTTP too.

type Bytes = Uint8Array<ArrayBuffer>;

const DATABASE = "throng-content";
const STORED_BYTES = 256 << 20;
/** Storage that takes longer than this to answer is taken for broken. */
const PATIENCE_MS = 3000;
/** Writes are gathered for this long, as a transaction costs more than decoding a tile does. */
const GATHERING_MS = 200;
const SILENT = new Error("the storage does not answer");

/** Gives nothing in Node, which has no IndexedDB, or where a browser forbids it or it is broken. */
export function openCache(limitBytes = STORED_BYTES): Promise<Cache | undefined> {
  return Cache.open(limitBytes).catch(() => undefined);
}

interface Use {
  hash: string;
  bytes: number;
  atMs: number;
}

/** What another tab adds is found on the next visit. */
export class Cache {
  private isBroken = false;
  /** By hash: a use with the bytes if those are new, or nothing for an eviction. */
  private readonly unwritten = new Map<string, { use: Use; blob?: Bytes } | undefined>();

  private constructor(
    private readonly database: IDBDatabase,
    private readonly uses: Uses,
  ) {}

  static async open(limitBytes: number): Promise<Cache> {
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("blobs");
      opening.result.createObjectStore("uses", { keyPath: "hash" });
    };
    const database = await resultOf(opening);
    database.onversionchange = () => database.close();
    const cache = new Cache(database, new Uses(limitBytes));
    const uses = await resultOf<Use[]>(database.transaction("uses").objectStore("uses").getAll());
    uses.sort((a, b) => a.atMs - b.atMs);
    for (const { hash, bytes } of uses) cache.count(hash, bytes);
    return cache;
  }

  /** What it gives may have been damaged. */
  async get(hash: string): Promise<Bytes | undefined> {
    if (this.isBroken || !this.uses.has(hash)) return undefined;
    const blob = this.unwritten.get(hash)?.blob?.slice() ?? (await this.read(hash));
    if (blob && this.uses.has(hash)) this.use(hash, blob.length, this.unwritten.get(hash)?.blob);
    return blob;
  }

  /** It is done with `blob` on returning. */
  put(hash: string, blob: Bytes): void {
    this.use(hash, blob.length, blob.slice());
  }

  private async read(hash: string): Promise<Bytes | undefined> {
    try {
      const blobs = this.database.transaction("blobs").objectStore("blobs");
      const blob = await resultOf<unknown>(blobs.get(hash));
      return blob instanceof Uint8Array ? (blob as Bytes) : undefined;
    } catch (error) {
      this.isBroken ||= error === SILENT;
      return undefined;
    }
  }

  private use(hash: string, bytes: number, blob: Bytes | undefined): void {
    this.writeSoon();
    this.unwritten.set(hash, { use: { hash, bytes, atMs: Date.now() }, blob });
    this.count(hash, bytes);
  }

  private count(hash: string, bytes: number): void {
    for (const evicted of this.uses.note(hash, bytes)) {
      this.writeSoon();
      this.unwritten.set(evicted, undefined);
    }
  }

  private writeSoon(): void {
    if (this.unwritten.size === 0) setTimeout(() => this.write(), GATHERING_MS);
  }

  private write(): void {
    try {
      const stores = ["blobs", "uses"];
      const writing = this.database.transaction(stores, "readwrite", { durability: "relaxed" });
      const [blobs, uses] = stores.map((name) => writing.objectStore(name));
      for (const [hash, change] of this.unwritten) {
        if (change?.blob) blobs.put(change.blob, hash);
        if (change) uses.put(change.use);
        else for (const store of [blobs, uses]) store.delete(hash);
      }
    } catch {
      // With a full disk or cleared storage, content is simply fetched again.
    }
    this.unwritten.clear();
  }
}

/** The length of each blob, in the order of their last use. */
class Uses {
  private readonly lengths = new Map<string, number>();
  private totalBytes = 0;

  constructor(private readonly limitBytes: number) {}

  has(hash: string): boolean {
    return this.lengths.has(hash);
  }

  /** Returns those that no longer fit. */
  note(hash: string, bytes: number): string[] {
    this.forget(hash);
    if (bytes > this.limitBytes) return [hash];
    this.lengths.set(hash, bytes);
    this.totalBytes += bytes;
    const evicted = [];
    for (const oldest of this.lengths.keys()) {
      if (this.totalBytes <= this.limitBytes) break;
      this.forget(oldest);
      evicted.push(oldest);
    }
    return evicted;
  }

  private forget(hash: string): void {
    this.totalBytes -= this.lengths.get(hash) ?? 0;
    this.lengths.delete(hash);
  }
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<T>((resolve, reject) => {
    timer = setTimeout(() => reject(SILENT), PATIENCE_MS);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }).finally(() => clearTimeout(timer));
}
