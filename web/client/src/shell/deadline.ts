// Time limits that a blocked main thread cannot trip.

/**
 * After a long block, timers may run before the network events that came during it. So nothing is
 * judged late until the event loop has had this much more time.
 */
export const CATCH_UP_MS = 250;

/** Runs `work`, and aborts its signal if `outer` aborts or `limitMs` pass before it ends. */
export async function withDeadline<T>(
  limitMs: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const inner = new AbortController();
  const cancel = () => inner.abort(outer.reason);
  const expire = () => inner.abort(new Error(`no answer in ${limitMs / 1000} s`));
  let timer = setTimeout(() => (timer = setTimeout(expire, CATCH_UP_MS)), limitMs - CATCH_UP_MS);
  outer.addEventListener("abort", cancel);
  try {
    return await unlessAborted(work(inner.signal), inner.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", cancel);
  }
}

export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
    promise.then(resolve, reject);
  });
}

/** Node's `fetch` says only that it failed, and keeps the reason in the cause. */
export function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error.cause instanceof Error && error.cause.message) || error.message;
}
