// Which events are counted: the filter in the address, and the controls that change it.
import { useMemo } from "preact/hooks";
import type { Facets, Filter } from "../api/telemetry.js";
import { type Params, setParams } from "../shell/address.js";
import { Choice, Field, type Options } from "../widgets/controls.js";
import { count, dateAndTime } from "../widgets/format.js";

const HOUR_MS = 3_600_000;
const PERIODS: Options<string> = [
  ["", "All time"],
  ["1", "Last hour"],
  ["24", "Last day"],
  ["168", "Last week"],
  ["720", "Last 30 days"],
  ["between", "Between…"],
];
const COMPARISONS: Options<string> = [
  ["", "No"],
  ["sides", "Side by side"],
  ["difference", "Difference"],
];

export interface Query {
  filter: Filter;
  /** Set if the filter's version is held against another. */
  comparison?: { base: string; isDifference: boolean };
}

/** "The last hour" is counted from when it was chosen, or from the last `refreshes`. */
export function useQuery(params: Params, facets: Facets, refreshes: number): Query {
  const { hours, compare } = params;
  const nowMs = useMemo(Date.now, [hours, refreshes]);
  const events = facets.events.map(([name]) => name);
  const versions = facets.versions.map(([name]) => name);
  const timeOf = (text = "") => (hours === "between" && Date.parse(text)) || undefined;
  const filter: Filter = {
    event: params.event ?? (events.includes("death") ? "death" : events[0]),
    map: params.map,
    version: params.version,
    from_ms: Number(hours) > 0 ? nowMs - Number(hours) * HOUR_MS : timeOf(params.from),
    until_ms: timeOf(params.until),
  };
  if (!compare || versions.length < 2 || params.view) return { filter };
  const version = filter.version ?? versions[0];
  const base = params.base ?? versions.find((other) => other !== version)!;
  return {
    filter: { ...filter, version },
    comparison: { base, isDifference: compare === "difference" },
  };
}

export function Filters(props: { params: Params; facets: Facets; query: Query }) {
  const { params, facets } = props;
  const { filter, comparison } = props.query;
  const choice = (label: string, name: string, value = "", options: Options<string>) => {
    const isKnown = options.some(([option]) => option === value);
    return (
      <Choice
        {...{ label, value }}
        options={isKnown ? options : [...options, [value, value]]}
        onChange={(chosen) => setParams({ [name]: chosen })}
      />
    );
  };
  const moment = (label: string, name: string, index: 0 | 1) => (
    <Field label={label}>
      <input
        type="datetime-local"
        value={params[name] ?? ""}
        title={facets.span_ms ? `The events go ${name} ${dateAndTime(facets.span_ms[index])}` : ""}
        onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value })}
      />
    </Field>
  );
  const versions = counted(facets.versions);
  const canCompare = !params.view && versions.length > 1;

  return (
    <div class="toolbar filters" role="group" aria-label="Filters">
      {!params.view && choice("Event", "event", filter.event, counted(facets.events))}
      {choice("Time", "hours", params.hours, PERIODS)}
      {params.hours === "between" && moment("From", "from", 0)}
      {params.hours === "between" && moment("Until", "until", 1)}
      {choice("Map", "map", filter.map, [["", "All maps"], ...counted(facets.maps)])}
      {choice(
        "Version",
        "version",
        filter.version,
        comparison ? versions : [["", "All versions"], ...versions],
      )}
      {canCompare && choice("Compare", "compare", params.compare, COMPARISONS)}
      {comparison && choice("Against", "base", comparison.base, versions)}
    </div>
  );
}

function counted(facet: [string, number][]): Options<string> {
  return facet
    .filter(([name]) => name !== "")
    .map(([name, amount]) => [name, `${name} (${count(amount)})`]);
}
