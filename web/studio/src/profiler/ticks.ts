// Sums over ticks: how long each took, and their systems stacked for a chart.
import type { Tick } from "../api/profile.js";

export function totalUs({ systems }: Tick): number {
  return systems.reduce((sum, us) => sum + us, 0);
}

/** For each system, the milliseconds up to its top on each tick. */
export function stackMs(systemCount: number, ticks: readonly Tick[]): number[][] {
  const tops = ticks.map(() => 0);
  return Array.from({ length: systemCount }, (_, system) =>
    ticks.map((tick, index) => (tops[index] += (tick.systems[system] ?? 0) / 1000)),
  );
}

export function meansUs(systemCount: number, ticks: readonly Tick[]): number[] {
  return Array.from(
    { length: systemCount },
    (_, system) => ticks.reduce((sum, tick) => sum + tick.systems[system], 0) / ticks.length || 0,
  );
}

export function spreadUs(ticks: readonly Tick[]) {
  const totals = ticks.map(totalUs).sort((a, b) => a - b);
  const at = (share: number) => totals[Math.ceil(share * totals.length) - 1] ?? 0;
  return { median: at(0.5), p99: at(0.99), worst: at(1) };
}

/** Keeps the newest `most`. Ticks that are no newer than the old ones come from a new run. */
export function appendTicks(old: readonly Tick[], fresh: readonly Tick[], most: number): Tick[] {
  const kept = old.filter(({ tick }) => tick < (fresh[0]?.tick ?? Infinity));
  return [...kept, ...fresh].slice(-most);
}
