// Beside the heat map: its totals, its legend and its hottest spots.
import type { Heat } from "../api/telemetry.js";
import type { Asked } from "../server/hooks.js";
import { setParams, useAddress } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { Toggle } from "../widgets/controls.js";
import { brief, coordinates, count, plural } from "../widgets/format.js";
import { Facts, Section } from "../widgets/layout.js";
import { Answered, Empty } from "../widgets/states.js";
import { type Counted, filtersOf } from "./counting.js";
import { cellSideM, type Grid, type Spot } from "./grid.js";
import { Legend, type Scale, signed } from "./picture.js";

interface Props {
  whole: Asked<Counted>;
  grid: Grid | undefined;
  scale: Scale;
  spots: Spot[];
  goTo(spot: Spot): void;
}

export function Summary({ whole, grid, scale, spots, goTo }: Props) {
  const hasTrails = Boolean(useAddress().params.trails);
  const showTrails = (isOn: boolean) => setParams({ trails: isOn ? "on" : null });
  useShortcuts("Heat maps", [
    { keys: "t", does: "Show trails", run: () => showTrails(!hasTrails) },
    ...spots.map((spot, index) => ({
      keys: String(index + 1),
      does: "Go to a hot spot",
      run: () => goTo(spot),
    })),
  ]);

  function describe({ query, heats }: Counted) {
    const { comparison, filter } = query;
    if (heats.every(({ events }) => events === 0)) {
      return <Empty title="No event matches">Try a longer time, or all maps and versions.</Empty>;
    }
    const amount = comparison ? "Per 100 sessions" : "Events";
    return (
      <>
        {filtersOf(query).map(({ version }, index) => (
          <Section title={comparison ? `Version ${version}` : "Totals"}>
            <Totals heat={heats[index]} />
          </Section>
        ))}
        <Section title="Legend">
          {grid && scale.peak > 0 ? (
            <Legend {...scale} unit={`${amount} in each square of ${brief(cellSideM(grid))} m`} />
          ) : (
            <p class="muted">Nothing is in sight.</p>
          )}
          <Toggle label="Trails before a death" value={hasTrails} onChange={showTrails} />
        </Section>
        <Section
          title={comparison?.isDifference ? "Greatest changes" : "Hottest spots"}
          tools={
            comparison?.isDifference === false && <small class="muted">{filter.version}</small>
          }
        >
          {spots.length === 0 && <p class="muted">There are none.</p>}
          <div class="list">
            {spots.map((spot, index) => (
              <button onClick={() => goTo(spot)}>
                <kbd>{index + 1}</kbd>
                <span class="name">{coordinates([spot.x, spot.z], 0)}</span>
                {comparison
                  ? signed(spot.value, comparison.isDifference)
                  : plural(spot.value, "event")}
              </button>
            ))}
          </div>
        </Section>
      </>
    );
  }

  return (
    <aside class="side heat">
      <Answered asked={whole}>{describe}</Answered>
    </aside>
  );
}

function Totals({ heat: { events, sessions, mean } }: { heat: Heat }) {
  return (
    <Facts
      of={{
        Events: count(events),
        Sessions: count(sessions),
        "Per session": sessions > 0 ? brief(events / sessions) : null,
        "Mean value": mean === null ? null : brief(mean),
      }}
    />
  );
}
