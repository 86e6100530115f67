// Asks for the counts of one version or two, and turns them into the grids that are shown.
import { useState } from "preact/hooks";
import type { Bounds } from "../api/values.js";
import type { Filter, Heat } from "../api/telemetry.js";
import { call } from "../server/calls.js";
import { type Asked, usePolling } from "../server/hooks.js";
import type { Query } from "./filters.js";
import { counts, difference, type Grid, per100Sessions } from "./grid.js";

export interface Counted {
  query: Query;
  /** One for each version, the base first. */
  heats: Heat[];
  /** One for each map on the screen. */
  grids: Grid[];
}

/** With no bounds, it is all the events that match. */
interface Area {
  bounds?: Bounds;
  side: number;
}

export function filtersOf({ filter, comparison }: Query): Filter[] {
  return comparison ? [{ ...filter, version: comparison.base }, filter] : [filter];
}

export function useCounts(query: Query, area: Area | null, refreshes: number): Asked<Counted> {
  const key = area && JSON.stringify([query, area, refreshes]);
  const [last, setLast] = useState<{ key: string | null; value: Counted }>();
  async function ask(signal: AbortSignal) {
    if (area) setLast({ key, value: await countEvents(query, area, signal) });
  }
  return { value: last?.value, isStale: last?.key !== key, ...usePolling(ask, undefined, key) };
}

async function countEvents(query: Query, area: Area, signal: AbortSignal): Promise<Counted> {
  const ask = (filter: Filter, where: Area) => call("telemetry/heat", { filter, ...where }, signal);
  const { filter, comparison } = query;
  // Two versions can be compared only on one grid.
  const shared =
    comparison && !area.bounds
      ? { ...area, bounds: (await ask({ ...filter, version: undefined }, { side: 8 })).bounds }
      : area;
  const heats: Heat[] = [];
  for (const one of filtersOf(query)) heats.push(await ask(one, shared));
  if (!comparison) return { query, heats, grids: [counts(heats[0])] };
  const [base, other] = heats.map(per100Sessions);
  return {
    query,
    heats,
    grids: comparison.isDifference ? [difference(other, base)] : [base, other],
  };
}
