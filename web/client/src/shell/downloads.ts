// Fetches what a session wants: a few at a time, the most urgent first, for as long as it takes.
import { load } from "../content/loader.js";
import { isDeferred, isVital, type Want, type Wants } from "../content/wants.js";
import { describe } from "./deadline.js";

/** A browser opens this many connections to one host. */
const MAX_VITAL = 6;
/** The rest leave room for ground that is wanted later. */
const MAX_OTHERS = 4;
const MAX_LARGE = 2;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 8000;
const FAILURES_BEFORE_WARNING = 5;
const PATIENCE_MS = 15_000;
const SLOWEST_BYTES_PER_MS = 8;

export class Downloads {
  readonly counts = { bytesDownloaded: 0, bytesFromCache: 0 };
  private readonly running = new Map<Want, AbortController>();
  private readonly failures = new WeakMap<Want, number>();
  private readonly resting = new Map<Want, ReturnType<typeof setTimeout>>();
  private isDue = false;
  private isClosed = false;

  constructor(
    private readonly wants: Wants,
    /** What a hash follows in its address. */
    private readonly prefix: () => string,
    private readonly onDelivery: () => void,
  ) {
    wants.onChange = () => this.updateSoon();
  }

  close(): void {
    this.isClosed = true;
    for (const stop of this.running.values()) stop.abort();
    for (const timer of this.resting.values()) clearTimeout(timer);
  }

  /** Wants come in bursts, and the first of one need not be the most urgent. */
  private updateSoon(): void {
    if (this.isDue || this.isClosed) return;
    this.isDue = true;
    setTimeout(() => this.update());
  }

  private update(): void {
    this.isDue = false;
    if (this.isClosed) return;
    for (const [want, stop] of this.running) if (!this.wants.has(want)) stop.abort();
    if (this.running.size >= MAX_VITAL) return;
    for (const want of this.wants.inOrder()) {
      const running = [...this.running.keys()];
      if (isDeferred(want) || !mayStart(want, running)) return;
      // One that has the same bytes as another waits, and then finds them in the cache.
      const isUnderWay = running.some(({ blob }) => blob.hash === want.blob.hash);
      if (!isUnderWay && !this.resting.has(want)) void this.run(want);
    }
  }

  private async run(want: Want): Promise<void> {
    const { blob, form } = want;
    const stop = new AbortController();
    this.running.set(want, stop);
    const order = {
      url: this.prefix() + blob.hash,
      hash: blob.hash,
      form,
      limitMs: PATIENCE_MS + blob.bytes / SLOWEST_BYTES_PER_MS,
      isRetry: this.failures.has(want),
    };
    const loaded = await load(order, stop.signal).catch((error) => {
      if (!stop.signal.aborted) this.rest(want, error);
    });
    this.running.delete(want);
    this.updateSoon();
    if (!loaded) return;
    this.counts[loaded.wasCached ? "bytesFromCache" : "bytesDownloaded"] += loaded.bytes;
    if (this.isClosed || !this.wants.has(want)) return;
    this.wants.remove(want);
    want.deliver(loaded.value);
    this.onDelivery();
  }

  private rest(want: Want, error: unknown): void {
    const failures = (this.failures.get(want) ?? 0) + 1;
    this.failures.set(want, failures);
    if (failures === FAILURES_BEFORE_WARNING) {
      console.warn(`Throng cannot load ${want.name}, and will keep trying: ${describe(error)}`);
    }
    const waitMs = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
    const wake = () => {
      this.resting.delete(want);
      this.updateSoon();
    };
    this.resting.set(want, setTimeout(wake, waitMs * (0.5 + Math.random())));
  }
}

/** Nothing starts beside what the avatar may be waiting for, as they would share the link. */
function mayStart(want: Want, running: Want[]): boolean {
  if (isVital(want)) return running.length < MAX_VITAL;
  const most = want.kind === "large" ? MAX_LARGE : MAX_OTHERS;
  return running.length < most && !running.some(isVital);
}
