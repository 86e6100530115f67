// Keeps asking what is in sight, and how the chosen entity is.
import { useState } from "preact/hooks";
import type { Id } from "../api/values.js";
import type { Entity, Live } from "../api/live.js";
import { boundsOf, type Lens } from "../map/lens.js";
import { asRefusal, call } from "../server/calls.js";
import { type Asked, usePolling } from "../server/hooks.js";
import { Motion } from "./motion.js";

const EVERY_MS = 250;
const HANDOFF_WAIT_MS = 400;

/** What is in sight, and a little round it so that a pan uncovers no gap. */
export function useLive(lens: Lens, instance: number) {
  const [motion] = useState(() => new Motion());
  const [heard, setHeard] = useState<{ live?: Live; heardMs: number }>({ heardMs: 0 });
  async function ask(signal: AbortSignal) {
    const bounds = boundsOf({ ...lens.value, scale: lens.value.scale / 1.2 });
    const live = await call("live", { bounds, instance }, signal);
    motion.take(live.dots, performance.now());
    setHeard({ live, heardMs: performance.now() });
  }
  return { ...heard, motion, error: usePolling(ask, EVERY_MS, String(instance)).error };
}

export function useEntity(id: Id | undefined): Asked<Entity> {
  const [value, setValue] = useState<Entity>();
  async function ask(signal: AbortSignal) {
    const once = () => call("entity", { id: id! }, signal);
    const entity = await once().catch(async (error) => {
      if (asRefusal(error).status !== 404) throw error;
      // Between two sims, an entity is in neither.
      await new Promise((done) => setTimeout(done, HANDOFF_WAIT_MS));
      return once();
    });
    setValue(entity);
  }
  return { ...usePolling(ask, EVERY_MS, id ?? null), value, isStale: value?.id !== id };
}
