// One sim's time: the trace, one tick in detail, the spikes and the handlers.
import { useMemo, useState } from "preact/hooks";
import type { Handler, Profile, SimProfile, Tick } from "../api/profile.js";
import { SourceLink } from "../logs/source.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { IconButton, type Options, Segments, Toggle } from "../widgets/controls.js";
import { count, micros, percent, timeOfDay } from "../widgets/format.js";
import { Section } from "../widgets/layout.js";
import { Bars, type Column, numbers, Table } from "../widgets/table.js";
import { spreadUs, totalUs } from "./ticks.js";
import { Trace } from "./trace.js";

const SPANS: Options<number> = [
  [5, "5 s"],
  [20, "20 s"],
  [60, "60 s"],
];
const HANDLER_COLUMNS: Column<Handler>[] = [
  { title: "Handler", value: ({ name }) => name },
  { title: "Source", value: ({ place }) => place?.file ?? null, show: sourceOf },
  numbers("Calls", ({ calls }) => calls),
  numbers("Total", ({ total_us }) => total_us, micros),
  numbers("Mean", ({ total_us, calls }) => (calls ? total_us / calls : null), micros),
  numbers("Worst", ({ worst_us }) => worst_us, micros),
];

export function Timing({ profile, sim }: { profile: Profile; sim: SimProfile }) {
  const { systems, period_us } = profile;
  const [spanS, setSpanS] = useState(20);
  const [reachesBudget, setReachesBudget] = useState(true);
  const [held, setHeld] = useState<Tick[]>();
  const [chosen, setChosen] = useState<Tick>();
  const all = held ?? sim.ticks;
  const ticks = useMemo(() => {
    const most = Math.round((spanS * 1e6) / period_us);
    const index = all.findIndex(({ tick }) => tick === chosen?.tick);
    const isEarlier = index >= 0 && index < all.length - most;
    const start = Math.max(isEarlier ? index - (most >> 1) : all.length - most, 0);
    return all.slice(start, start + most);
  }, [all, spanS, chosen]);

  function choose(tick: Tick | undefined) {
    setHeld(tick && (tick.tick > (all.at(-1)?.tick ?? 0) ? sim.ticks : all));
    setChosen(tick);
  }
  const toggleHold = () => (held ? choose(undefined) : setHeld(all));
  const step = (by: number) => () =>
    choose(all.find(({ tick }) => chosen && tick === chosen.tick + by) ?? chosen ?? all.at(-1));
  useShortcuts("Profiler", [
    { keys: "Space", does: "Hold the trace, or let it scroll", run: toggleHold },
    { keys: "ArrowLeft", does: "The tick before or after", run: step(-1) },
    { keys: "ArrowRight", does: "The tick before or after", run: step(1) },
    { keys: "Escape", does: "Choose no tick", run: () => choose(undefined) },
  ]);

  const tools = (
    <>
      <Toggle label="Scale to budget" value={reachesBudget} onChange={setReachesBudget} />
      <Segments label="Span" value={spanS} options={SPANS} onChange={setSpanS} />
      <button aria-pressed={Boolean(held)} title="Hold (Space)" onClick={toggleHold}>
        Hold
      </button>
    </>
  );
  return (
    <>
      <Section title="Ticks" tools={tools}>
        <Figures ticks={ticks} periodUs={period_us} />
        <Trace
          {...{ systems, ticks, reachesBudget }}
          periodUs={period_us}
          selected={chosen?.tick}
          onSelect={choose}
        />
      </Section>
      <div class="timing">
        <div>
          {chosen && (
            <OneTick {...{ systems, sim }} tick={chosen} onClose={() => choose(undefined)} />
          )}
          <Section title="Handlers" tools={<small class="muted">since the scripts loaded</small>}>
            <Table
              label="Handlers"
              columns={HANDLER_COLUMNS}
              rows={sim.handlers}
              empty="No handler has run."
            />
          </Section>
        </div>
        <Section title="Spikes" tools={<small class="muted">the longest since the start</small>}>
          <div class="list">
            {sim.spikes.map((tick) => (
              <button
                key={tick.tick}
                aria-current={tick.tick === chosen?.tick}
                onClick={() => choose(tick)}
              >
                <span class="muted">{timeOfDay(tick.time_ms)}</span>
                <span class="name">{causeOf(tick, systems)}</span>
                <span class={totalUs(tick) > period_us ? "bad" : ""}>{micros(totalUs(tick))}</span>
              </button>
            ))}
          </div>
        </Section>
      </div>
    </>
  );
}

function Figures({ ticks, periodUs }: { ticks: Tick[]; periodUs: number }) {
  const { median, p99, worst } = spreadUs(ticks);
  const late = ticks.filter((tick) => totalUs(tick) > periodUs).length;
  const figures = [
    ["Median", micros(median), median > periodUs],
    ["99th percentile", micros(p99), p99 > periodUs],
    ["Worst", micros(worst), worst > periodUs],
    ["Median's share of the budget", percent(median / periodUs), median > periodUs],
    ["Over budget", `${count(late)} of ${count(ticks.length)}`, late > 0],
  ] as const;
  return (
    <dl class="figures">
      {figures.map(([name, value, isBad]) => (
        <div key={name}>
          <dt class="muted">{name}</dt>
          <dd class={isBad ? "bad" : ""}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function OneTick(props: { systems: string[]; sim: SimProfile; tick: Tick; onClose(): void }) {
  const { systems, sim, tick } = props;
  const parts = systems.map((name, index) => [name, tick.systems[index]] as const);
  const handlerOf = (name: string) => sim.handlers.find((handler) => handler.name === name);
  return (
    <Section
      title={`Tick ${count(tick.tick)} took ${micros(totalUs(tick))}`}
      tools={<IconButton icon="close" label="Close" onClick={props.onClose} />}
    >
      <div class="one-tick">
        <Bars
          of={parts.filter(([, us]) => us > totalUs(tick) / 100).sort((a, b) => b[1] - a[1])}
          format={micros}
        />
        <Table<Tick["handlers"][number]>
          label="This tick's handlers"
          rows={tick.handlers}
          empty="No handler ran on this tick."
          columns={[
            { title: "Handler", value: ([name]) => name },
            {
              title: "Source",
              value: ([name]) => name,
              show: ([name]) => sourceOf(handlerOf(name)),
            },
            numbers("Calls", ([, calls]) => calls),
            numbers("Time", ([, , us]) => us, micros),
          ]}
        />
      </div>
    </Section>
  );
}

function sourceOf(handler: Handler | undefined) {
  return handler?.place ? <SourceLink {...handler.place} /> : <span class="muted">engine</span>;
}

/** The longest system, or the handler that took most of that. */
function causeOf({ systems: times, handlers }: Tick, systems: string[]): string {
  const most = Math.max(...times);
  return handlers.find(([, , us]) => us > most / 2)?.[0] ?? systems[times.indexOf(most)];
}
