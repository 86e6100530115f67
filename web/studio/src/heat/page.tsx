// What players have done, as heat maps over the land and as tables.
import { useState } from "preact/hooks";
import type { Facets } from "../api/telemetry.js";
import { download } from "../server/calls.js";
import { useAnswer } from "../server/hooks.js";
import { useAddress } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { Views } from "../shell/tools.js";
import { IconButton, type Options } from "../widgets/controls.js";
import { Icon } from "../widgets/icons.js";
import { Page } from "../widgets/layout.js";
import { Answered, Empty } from "../widgets/states.js";
import { attempt } from "../widgets/toasts.js";
import { Filters, useQuery } from "./filters.js";
import "./heat.css";
import { HeatMaps } from "./maps.js";
import { Outcomes } from "./tables.js";

const VIEWS: Options<string> = [
  ["", "Map"],
  ["tables", "Tables"],
];
const NO_FACETS: Facets = { is_enabled: true, events: [], maps: [], versions: [], span_ms: null };

export default function HeatPage() {
  const { params } = useAddress();
  const { view = "" } = params;
  const asked = useAnswer("telemetry/facets", {});
  const facets = asked.value ?? NO_FACETS;
  const [refreshes, setRefreshes] = useState(0);
  const [isExporting, setExporting] = useState(false);
  const query = useQuery(params, facets, refreshes);

  function refresh() {
    asked.reload();
    setRefreshes(refreshes + 1);
  }

  async function exportEvents() {
    setExporting(true);
    const filter = view ? { ...query.filter, event: undefined } : query.filter;
    await attempt(download("telemetry/export", { filter }, "events.csv"));
    setExporting(false);
  }

  useShortcuts("Heat maps", [{ keys: "r", does: "Count again", run: refresh }]);
  const tools = (
    <>
      <Views of={VIEWS} />
      {!facets.is_enabled && <span class="badge warn">Nothing new is being recorded</span>}
      <span class="spacer" />
      <IconButton icon="refresh" label="Count again" onClick={refresh} />
      <button
        title="The newest million that match, as CSV"
        disabled={isExporting || facets.events.length === 0}
        onClick={exportEvents}
      >
        <Icon name="download" /> {isExporting ? "Exporting…" : "Export events"}
      </button>
    </>
  );
  return (
    <Page title="Heat maps" tools={tools}>
      <div class="stage">
        <Answered asked={asked}>
          {() =>
            facets.events.length === 0 ? (
              <NoEvents isEnabled={facets.is_enabled} />
            ) : (
              <>
                <Filters {...{ params, facets, query }} />
                <div class="page">
                  {view ? (
                    <Outcomes key={refreshes} filter={query.filter} />
                  ) : (
                    <HeatMaps query={query} refreshes={refreshes} />
                  )}
                </div>
              </>
            )
          }
        </Answered>
      </div>
    </Page>
  );
}

function NoEvents({ isEnabled }: { isEnabled: boolean }) {
  return (
    <Empty title={isEnabled ? "No events yet" : "Telemetry is turned off"}>
      {isEnabled && "Joins, deaths, quits and getting stuck are recorded as people play. "}
      <code>throng telemetry import</code> adds events from CSV or JSON Lines.
    </Empty>
  );
}
