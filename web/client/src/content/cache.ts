// Content that was fetched before, by its hash. When it is full, what was used longest ago goes.
//
// A browser keeps it in IndexedDB, which unlike the Cache API is there on plain HTTP too.

type Bytes = Uint8Array<ArrayBuffer>;

const DATABASE = "throng-content";
const STORED_BYTES = 256 << 20;
/** Storage that takes longer than this to answer is taken for broken. */
const PATIENCE_MS = 3000;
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

/** What another tab adds is counted when this one uses it, or on the next visit. */
export class Cache {
  private isBroken = false;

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
    const evicted = uses.flatMap(({ hash, bytes }) => cache.uses.note(hash, bytes));
    if (evicted.length > 0) cache.write(evicted);
    return cache;
  }

  /** What it gives may have been damaged. */
  async get(hash: string): Promise<Bytes | undefined> {
    if (this.isBroken) return undefined;
    try {
      const blobs = this.database.transaction("blobs").objectStore("blobs");
      const bytes = await resultOf<unknown>(blobs.get(hash));
      if (!(bytes instanceof Uint8Array)) return undefined;
      this.write(this.uses.note(hash, bytes.length), { hash, bytes: bytes.length });
      return bytes as Bytes;
    } catch (error) {
      this.isBroken ||= error === SILENT;
      return undefined;
    }
  }

  /** It is done with `bytes` on returning. */
  put(hash: string, bytes: Bytes): void {
    this.write(this.uses.note(hash, bytes.length), { hash, bytes: bytes.length }, bytes);
  }

  private write(evicted: string[], used?: Omit<Use, "atMs">, bytes?: Bytes): void {
    try {
      const stores = ["blobs", "uses"];
      const writing = this.database.transaction(stores, "readwrite", { durability: "relaxed" });
      const [blobs, uses] = stores.map((name) => writing.objectStore(name));
      if (used) uses.put({ ...used, atMs: Date.now() });
      if (used && bytes) blobs.put(bytes, used.hash);
      for (const hash of evicted) {
        blobs.delete(hash);
        uses.delete(hash);
      }
    } catch {
      // With a full disk or cleared storage, content is simply fetched again.
    }
  }
}

/** The length of each blob, in the order of their last use. */
class Uses {
  private readonly lengths = new Map<string, number>();
  private totalBytes = 0;

  constructor(private readonly limitBytes: number) {}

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
