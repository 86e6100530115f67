// Keeps the last minute of each sim's ticks, by asking only for those that are new.
import { useRef, useState } from "preact/hooks";
import type { Profile } from "../api/profile.js";
import { call } from "../server/calls.js";
import { type Asked, usePolling } from "../server/hooks.js";
import { appendTicks } from "./ticks.js";

const EVERY_MS = 300;
const KEPT_US = 60e6;

export function useProfile(): Asked<Profile> {
  const [value, setValue] = useState<Profile>();
  const known = useRef<Profile["sims"]>([]);
  async function ask(signal: AbortSignal) {
    const old = new Map(known.current.map(({ sim, ticks }) => [sim, ticks]));
    const lasts = [...old].flatMap(([sim, ticks]) =>
      ticks.slice(-1).map(({ tick }) => [sim, tick]),
    );
    // After a failure all is asked for again: a server that has restarted counts from the start.
    known.current = [];
    const profile = await call("profile", { after: Object.fromEntries(lasts) }, signal);
    const most = Math.round(KEPT_US / profile.period_us);
    profile.sims.sort((a, b) => a.sim - b.sim);
    known.current = profile.sims.map((sim) => ({
      ...sim,
      ticks: appendTicks(old.get(sim.sim) ?? [], sim.ticks, most),
    }));
    setValue({ ...profile, sims: known.current });
  }
  return { value, isStale: false, ...usePolling(ask, EVERY_MS) };
}
