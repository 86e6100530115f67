// Repeats a request: never two at once, and none while the tab is hidden.

const RETRY_MS = 2000;

export interface Poller {
  /** Asks now, or as soon as the request under way has ended. */
  hurry(): void;
  stop(): void;
}

/** With no `everyMs` it runs once, and again when hurried. `report` gets null after a success. */
export function poll(
  work: (signal: AbortSignal) => Promise<void>,
  everyMs: number | undefined,
  report: (error: unknown) => void,
): Poller {
  const stopping = new AbortController();
  const { signal } = stopping;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [isBusy, isDue] = [false, false];

  function hurry(): void {
    isDue = true;
    void runIfDue();
  }

  async function runIfDue(): Promise<void> {
    if (!isDue || isBusy || signal.aborted || document.hidden) return;
    clearTimeout(timer);
    [isBusy, isDue] = [true, false];
    const error = await work(signal).then(
      () => null,
      (error: unknown) => error,
    );
    isBusy = false;
    if (signal.aborted) return;
    report(error);
    if (isDue) return runIfDue();
    if (everyMs === undefined) return;
    timer = setTimeout(hurry, error ? Math.max(everyMs, RETRY_MS) : everyMs);
  }

  document.addEventListener("visibilitychange", runIfDue, { signal });
  hurry();
  return {
    hurry,
    stop() {
      stopping.abort();
      clearTimeout(timer);
    },
  };
}
