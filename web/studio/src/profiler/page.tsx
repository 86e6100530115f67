// The profiler: where the server's time, bytes and memory go.
import type { Checks, Clock, Profile } from "../api/profile.js";
import { SourceView } from "../logs/source.js";
import { call, download, type Question } from "../server/calls.js";
import { linkTo, setParams, useAddress } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { Views } from "../shell/tools.js";
import { Choice, IconButton, type Options, Select } from "../widgets/controls.js";
import { plural } from "../widgets/format.js";
import { Icon } from "../widgets/icons.js";
import { Page } from "../widgets/layout.js";
import { Answered, Empty } from "../widgets/states.js";
import { attempt } from "../widgets/toasts.js";
import { useProfile } from "./history.js";
import "./profiler.css";
import { MemoryUse, NetworkUse } from "./resources.js";
import { Timing } from "./timing.js";

const VIEWS: Options<string> = [
  ["", "Ticks"],
  ["network", "Network"],
  ["memory", "Memory"],
];
const LEVELS: Options<Checks> = [
  ["off", "Off"],
  ["light", "Light"],
  ["full", "Full"],
];
const SPEEDS = [1, 0.5, 0.25, 0.1, 0.05];

export default function ProfilerPage() {
  const { view = "", sim: wanted } = useAddress().params;
  const asked = useProfile();
  const sims = asked.value?.sims ?? [];
  const sim = sims.find((one) => String(one.sim) === wanted) ?? sims.at(0);
  const exportTrace = () => attempt(download("profile/trace", {}, "throng-trace.json"));
  useShortcuts(
    "Profiler",
    VIEWS.map(([view, does], index) => ({
      keys: String(index + 1),
      does,
      run: () => setParams({ view }),
    })),
  );

  const tools = (
    <>
      <Views of={VIEWS} />
      {sim && sims.length > 1 && !view && (
        <Choice
          label="Sim"
          value={sim.sim}
          options={sims.map(({ sim, node, lobby }) => [sim, `${sim} · ${lobby ?? `node ${node}`}`])}
          onChange={(sim) => setParams({ sim })}
        />
      )}
      <span class="spacer" />
      {asked.value?.clock && <ClockTools clock={asked.value.clock} reload={asked.reload} />}
      {asked.value && <SelfChecks profile={asked.value} reload={asked.reload} />}
      <button title="The last minute and the spikes, for ui.perfetto.dev" onClick={exportTrace}>
        <Icon name="download" /> Export trace
      </button>
    </>
  );
  return (
    <Page title="Profiler" tools={tools}>
      <div class="sheet profiler">
        {view === "network" && <NetworkUse />}
        {view === "memory" && <MemoryUse />}
        {!view && (
          <Answered asked={asked}>
            {(profile) =>
              sim ? (
                <Timing key={sim.sim} profile={profile} sim={sim} />
              ) : (
                <Empty title="No sim has answered" />
              )
            }
          </Answered>
        )}
      </div>
      <SourceView />
    </Page>
  );
}

function ClockTools({ clock, reload }: { clock: Clock; reload(): void }) {
  const set = (change: Question<"clock">) => void attempt(call("clock", change).then(reload));
  const toggle = () => set({ is_paused: !clock.is_paused });
  const speed = Number(clock.speed.toFixed(2));
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => b - a);
  useShortcuts("Profiler", [
    { keys: "p", does: "Pause or resume the world", run: toggle },
    { keys: ".", does: "Run one tick", run: () => set({ step: true }) },
  ]);
  return (
    <div class="row" role="group" aria-label="Clock">
      {clock.is_paused ? <span class="badge warn">Paused</span> : <span class="muted">Clock</span>}
      <IconButton
        icon={clock.is_paused ? "play" : "pause"}
        label={clock.is_paused ? "Resume the world" : "Pause the world"}
        onClick={toggle}
      />
      <IconButton icon="step" label="Run one tick" onClick={() => set({ step: true })} />
      <Select
        label="Speed"
        value={speed}
        options={speeds.map((speed) => [speed, `${speed}×`])}
        onChange={(speed) => set({ speed })}
      />
    </div>
  );
}

function SelfChecks({ profile: { sims }, reload }: { profile: Profile; reload(): void }) {
  const findings = sims.reduce((sum, sim) => sum + sim.findings, 0);
  const set = (level: Checks) =>
    attempt(call("profile/checks", { level }).then(reload), `Self-checks are ${level}`);
  return (
    <>
      <Choice
        label="Self-checks"
        value={sims[0]?.checks ?? "off"}
        options={LEVELS}
        onChange={set}
      />
      {findings > 0 && (
        <a class="badge bad" href={linkTo("logs")}>
          {plural(findings, "finding")}
        </a>
      )}
    </>
  );
}
