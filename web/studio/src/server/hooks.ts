// The server's answers as a component's state.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { type Answer, asRefusal, call, type Question, type Refusal, type Route } from "./calls.js";
import { poll, type Poller } from "./polling.js";

export interface Polling {
  /** Of the last request, if that failed. */
  error: Refusal | null;
  reload(): void;
}

export interface Asked<T> extends Polling {
  /** The last answer, which stays while the next is on its way. */
  value: T | undefined;
  /** The question has changed, and has had no answer yet. */
  isStale: boolean;
}

/** Always runs the newest `work`. A change of `key` abandons the request under way, and null stops. */
export function usePolling(
  work: (signal: AbortSignal) => Promise<void>,
  everyMs: number | undefined,
  key: string | null = "",
): Polling {
  const newest = useRef(work);
  newest.current = work;
  const poller = useRef<Poller>(null);
  const [error, setError] = useState<Refusal | null>(null);
  useEffect(() => {
    setError(null);
    if (key === null) return;
    const report = (error: unknown) => setError(error ? asRefusal(error) : null);
    poller.current = poll((signal) => newest.current(signal), everyMs, report);
    return poller.current.stop;
  }, [key, everyMs]);
  return { error, reload: useCallback(() => poller.current?.hurry(), []) };
}

/** Asks again when the question changes, and every `everyMs`. A null question is not asked. */
export function useAnswer<R extends Route>(
  route: R,
  question: Question<R> | null,
  everyMs?: number,
): Asked<Answer<R>> {
  const key = question && route + JSON.stringify(question);
  const [last, setLast] = useState<{ key: string | null; value: Answer<R> }>();
  const ask = async (signal: AbortSignal) => {
    if (!question) return;
    const value = await call(route, question, signal);
    if (!signal.aborted) setLast({ key, value });
  };
  const polling = usePolling(ask, everyMs, key);
  return { ...polling, value: question ? last?.value : undefined, isStale: last?.key !== key };
}

/** Follows a value once it has stayed the same, as JSON, for a while. */
export function useSettled<T>(value: T, waitMs: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), waitMs);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return settled;
}
