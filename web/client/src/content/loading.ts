// Gets one blob from the cache or the network, checks its hash and decodes it.
import { describe, withDeadline } from "../shell/deadline.js";
import { type Cache, openCache } from "./cache.js";
import { decode, type Decoded, type Form } from "./decoding.js";
import { hashOf } from "./hash.js";

export interface Order<F extends Form = Form> {
  readonly url: string;
  readonly hash: string;
  readonly form: F;
  readonly limitMs: number;
  /** The browser's own cache may be what gave wrong bytes. */
  readonly isRetry: boolean;
}

export interface Loaded<F extends Form = Form> {
  readonly value: Decoded<F>;
  readonly bytes: number;
  readonly wasCached: boolean;
}

/** Clients in one page or process share it. */
let opened: Promise<Cache | undefined> | undefined;

export async function loadHere<F extends Form>(
  order: Order<F>,
  signal: AbortSignal,
): Promise<Loaded<F>> {
  try {
    const cache = await (opened ??= openCache());
    const cached = await cache?.get(order.hash);
    const wasCached = cached !== undefined && hashOf(cached) === order.hash;
    const bytes = wasCached ? cached : await download(order, signal);
    if (!wasCached) cache?.put(order.hash, bytes);
    return { value: await decode(bytes, order.form), bytes: bytes.length, wasCached };
  } catch (error) {
    throw new Error(`${order.url}: ${describe(error)}`);
  }
}

function download({ url, hash, limitMs, isRetry }: Order, outer: AbortSignal) {
  return withDeadline(limitMs, outer, async (signal) => {
    const response = await fetch(url, { cache: isRetry ? "reload" : "default", signal });
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (hashOf(bytes) !== hash) throw new Error("the bytes do not match their hash");
    return bytes;
  });
}
