// The worker that loads content, so that a page's own thread neither hashes nor decodes.
import { describe } from "../shell/deadline.js";
import { buffersOf } from "./decoding.js";
import type { Answer, Request } from "./loader.js";
import { loadHere } from "./loading.js";

const running = new Map<number, AbortController>();

addEventListener("message", async ({ data: { id, order } }: MessageEvent<Request>) => {
  if (!order) return running.get(id)?.abort();
  const stop = new AbortController();
  running.set(id, stop);
  try {
    const loaded = await loadHere(order, stop.signal);
    postMessage({ id, loaded } satisfies Answer, { transfer: buffersOf(loaded.value) });
  } catch (error) {
    postMessage({ id, failure: describe(error) } satisfies Answer);
  } finally {
    running.delete(id);
  }
});
