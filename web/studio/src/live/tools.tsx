// The live map's toolbar, and the caption that lies over the map.
import type { Dot, Entity, Live } from "../api/live.js";
import { setParams } from "../shell/address.js";
import { Choice, type Options, Toggle } from "../widgets/controls.js";
import { count } from "../widgets/format.js";
import type { Mode } from "./inspector.js";
import { nameOf, type Shading } from "./layers.js";
import { Announce } from "./moderation.js";
import { Search } from "./search.js";

const SHADINGS: Options<Shading> = [
  ["off", "Hidden"],
  ["owner", "By owner"],
  ["load", "By load"],
];

export interface Shown {
  /** Until it is chosen, sectors show where several sims share them. */
  shading?: Shading;
  regions: boolean;
  things: boolean;
}

export function Tools(props: {
  live: Live | undefined;
  instance: number;
  shown: Required<Shown>;
  onShow(shown: Shown): void;
  onFind(dot: Dot): void;
}) {
  const { live, instance, shown } = props;
  const show = (change: Partial<Shown>) => props.onShow({ ...shown, ...change });
  const instances = new Map([[instance, `Instance ${instance} (ended)`]]);
  for (const sim of live?.sims ?? []) {
    instances.set(sim.instance, `${sim.lobby ?? "Instance"} ${sim.instance}`);
  }
  instances.set(0, "Open world");
  return (
    <>
      <Search onFind={props.onFind} />
      {instances.size > 1 && (
        <Choice
          label="Instance"
          value={instance}
          options={[...instances].sort(([a], [b]) => a - b)}
          onChange={(chosen) => setParams({ instance: chosen || null, id: null })}
        />
      )}
      <Choice
        label="Sectors"
        value={shown.shading}
        options={SHADINGS}
        onChange={(shading) => show({ shading })}
      />
      <Toggle label="Regions" value={shown.regions} onChange={(regions) => show({ regions })} />
      <Toggle label="Things" value={shown.things} onChange={(things) => show({ things })} />
      <span class="spacer" />
      <Announce />
    </>
  );
}

export function Caption(props: { live?: Live; error: Error | null; mode: Mode; entity?: Entity }) {
  const { live, error, mode, entity } = props;
  const lines = [
    error && <p class="bad">{error.message} The map is out of date.</p>,
    entity && mode === "teleport" && <p>Click where {nameOf(entity)} should go. Esc cancels.</p>,
    entity && mode === "follow" && <p>Following {nameOf(entity)}</p>,
    live?.left_out && <p class="warn">{count(live.left_out)} more are not drawn. Zoom in.</p>,
    live?.silent.length && <p class="warn">No answer from node {live.silent.join(", ")}</p>,
  ].filter(Boolean);
  return lines.length > 0 ? <div class="floating caption">{lines}</div> : null;
}
