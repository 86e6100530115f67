// Beside the map while nothing is chosen: the sims, the regions and who is in sight.
import type { Live, Sim } from "../api/live.js";
import { around, type Lens } from "../map/lens.js";
import { linkTo, useAddress } from "../shell/address.js";
import { useStudio } from "../shell/studio.js";
import { count, percent, plural } from "../widgets/format.js";
import { Section } from "../widgets/layout.js";
import { Loading } from "../widgets/states.js";
import { numbers, Table } from "../widgets/table.js";
import { KIND_COLOURS, nameOf, type Shading, simColour } from "./layers.js";
import { DotLine } from "./search.js";

const MOST_LISTED = 50;
const KINDS = [
  ["player", "player"],
  ["npc", "NPC"],
  ["other", "thing"],
] as const;

export function Overview(props: { live: Live | undefined; shading: Shading; lens: Lens }) {
  const { live, shading, lens } = props;
  const { world } = useStudio();
  const { params } = useAddress();
  if (!live) return <Loading />;
  const players = live.dots
    .filter(({ kind }) => kind === "player")
    .sort((a, b) => nameOf(a).localeCompare(nameOf(b), "en", { numeric: true }));
  const showSim = (sim: Sim) => (
    <span class="row" title={`On node ${sim.node}${sim.lobby ? `, for ${sim.lobby}` : ""}`}>
      <i class="swatch" style={{ background: simColour(sim.id, sim.busy, shading) }} /> {sim.id}
    </span>
  );

  return (
    <>
      <Section title="Sims">
        <div class="tight">
          <Table<Sim>
            label="Sims"
            rows={live.sims}
            empty="No sim has answered."
            columns={[
              { title: "Sim", value: (sim) => sim.id, show: showSim },
              numbers("Load", (sim) => sim.busy, percent),
              numbers("Players", (sim) => sim.players),
              numbers("Entities", (sim) => sim.entities),
              numbers("Handoffs", (sim) => sim.handoffs),
            ]}
          />
        </div>
      </Section>
      {world.regions.length > 0 && (
        <Section title="Regions">
          <div class="list">
            {world.regions.map(({ name, at, radius_m, zones }) => (
              <button key={name} onClick={() => lens.fit(around(...at, radius_m * 1.2))}>
                <span class="name">{name}</span>
                <small class="muted">
                  {zones.filter((zone) => live.zones.includes(zone)).length} of{" "}
                  {plural(zones.length, "zone")} in memory
                </small>
              </button>
            ))}
          </div>
        </Section>
      )}
      <Section title="In sight">
        <p class="row wraps">
          {KINDS.map(([kind, word]) => (
            <span class="badge" style={{ color: KIND_COLOURS[kind] }}>
              {plural(live.dots.filter((dot) => dot.kind === kind).length, word)}
            </span>
          ))}
        </p>
        <div class="list">
          {players.slice(0, MOST_LISTED).map((dot) => (
            <a key={dot.id} href={linkTo("map", { ...params, id: dot.id })}>
              <DotLine dot={dot} />
            </a>
          ))}
        </div>
        <p class="muted">
          {players.length > MOST_LISTED && `And ${count(players.length - MOST_LISTED)} more. `}
          Click anything on the map to inspect it, or press <kbd>/</kbd> to search.
        </p>
      </Section>
    </>
  );
}
