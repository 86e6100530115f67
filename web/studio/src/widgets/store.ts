// A value that lives outside any component, and redraws those that read it.
import { useLayoutEffect, useState } from "preact/hooks";

export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set(value: T): void {
    this.current = value;
    for (const listener of [...this.listeners]) listener();
  }

  /** Returns a function that stops the calls. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, setSeen] = useState({ value: store.value });
  const drawn = store.value;
  useLayoutEffect(() => {
    const redraw = () => setSeen({ value: store.value });
    if (store.value !== drawn) redraw();
    return store.listen(redraw);
  }, [store]);
  return drawn;
}
