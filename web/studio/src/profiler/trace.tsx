// A chart of every tick, stacked by system, against the budget.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Tick } from "../api/profile.js";
import { seriesColour } from "../widgets/colours.js";
import { brief, count, micros } from "../widgets/format.js";
import { meansUs, stackMs, totalUs } from "./ticks.js";
import "./trace.css";

const FONT = "11px system-ui, 'Liberation Sans', sans-serif";
const AXIS = { stroke: "#93a3b4", font: FONT, ticks: { show: false } };
const SNAP_PX = 3;

export interface TraceProps {
  systems: string[];
  ticks: Tick[];
  /** What one tick may take. */
  periodUs?: number;
  /** The scale reaches the budget however short the ticks are. */
  reachesBudget?: boolean;
  /** The number of the tick to mark. */
  selected?: number;
  onSelect?(tick: Tick): void;
  heightPx?: number;
}

export function Trace(props: TraceProps) {
  const { systems, ticks, heightPx = 220 } = props;
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  const newest = useRef(props);
  newest.current = props;
  const [pointerPx, setPointerPx] = useState<number>();

  useLayoutEffect(() => {
    const element = holder.current!;
    const size = () => ({ width: element.clientWidth, height: heightPx });
    const plot = new uPlot({ ...optionsFor(() => newest.current), ...size() }, undefined, element);
    const observer = new ResizeObserver(() => plot.setSize(size()));
    observer.observe(element);
    plot.over.onmousemove = ({ offsetX }) => setPointerPx(offsetX);
    plot.over.onmouseleave = () => setPointerPx(undefined);
    plot.over.onclick = ({ offsetX }) => {
      const tick = tickAt(plot, newest.current.ticks, offsetX);
      if (tick) newest.current.onSelect?.(tick);
    };
    chart.current = plot;
    return () => (observer.disconnect(), plot.destroy());
  }, [systems.join(), heightPx]);

  useLayoutEffect(() => {
    // A tick's step is centred on its number, and ends where the next begins. So the last needs one.
    const steps = [...ticks, ...ticks.slice(-1).map((last) => ({ ...last, tick: last.tick + 1 }))];
    // The tallest is drawn first, and each lower one over it.
    const stack = stackMs(systems.length, steps).reverse();
    chart.current?.setData([steps.map(({ tick }) => tick - 0.5), ...stack]);
  }, [systems.join(), heightPx, ticks, props.selected, props.reachesBudget, props.periodUs]);

  const plot = chart.current;
  const hovered = plot && pointerPx !== undefined && tickAt(plot, ticks, pointerPx);
  const means = meansUs(systems.length, ticks);
  return (
    <div class="trace">
      <div ref={holder} role="img" aria-label="The time of each tick, by system" />
      {hovered && <Tip {...{ systems, plot, pointerPx }} tick={hovered} />}
      <ul class="row wraps" aria-label="Mean time by system">
        {systems.map((name, index) => (
          <li key={name} class="row">
            <i class="swatch" style={{ background: seriesColour(index) }} />
            {name} <span class="muted">{micros(means[index])}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Tip(props: { systems: string[]; tick: Tick; plot: uPlot; pointerPx: number }) {
  const { systems, tick, plot } = props;
  const left = plot.over.offsetLeft + props.pointerPx;
  const longest = [...tick.systems.entries()].sort((a, b) => b[1] - a[1]).slice(0, 4);
  return (
    <div
      class={`floating tip ${left > plot.width / 2 ? "leftwards" : ""}`}
      style={{ left: `${left}px` }}
    >
      <strong class="row">
        <span class="spacer">Tick {count(tick.tick)}</span> {micros(totalUs(tick))}
      </strong>
      {longest.map(([index, us]) => (
        <p class="row">
          <i class="swatch" style={{ background: seriesColour(index) }} />
          <span class="spacer">{systems[index]}</span> {micros(us)}
        </p>
      ))}
      {tick.handlers.slice(0, 3).map(([name, , us]) => (
        <p class="row muted">
          <span class="spacer">{name}</span> {micros(us)}
        </p>
      ))}
    </div>
  );
}

/** The longest within a few pixels, since a spike may be thinner than one. */
function tickAt(plot: uPlot, ticks: Tick[], leftPx: number): Tick | undefined {
  if (ticks.length === 0) return undefined;
  // The chart's own scale is one answer behind while this is being drawn.
  const first = ticks[0].tick;
  const perPx = (ticks.at(-1)!.tick + 1 - first) / plot.over.clientWidth;
  const [from, to] = [-SNAP_PX, SNAP_PX].map((px) => first + Math.floor((leftPx + px) * perPx));
  const near = ticks.filter(({ tick }) => tick >= from && tick <= to);
  return near.sort((a, b) => totalUs(b) - totalUs(a))[0];
}

function optionsFor(props: () => TraceProps): Omit<uPlot.Options, "width" | "height"> {
  const paths = uPlot.paths.stepped?.({ align: 1 });
  const layers = props().systems.map((_, index) => ({
    fill: seriesColour(index),
    width: 0,
    paths,
    points: { show: false },
  }));
  function range(_: uPlot, __: number, mostMs: number | null): uPlot.Range.MinMax {
    const { periodUs = 0, reachesBudget } = props();
    return [0, 1.12 * Math.max(mostMs ?? 1, reachesBudget ? periodUs / 1000 : 0.01)];
  }
  return {
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    scales: { x: { time: false }, y: { range } },
    axes: [
      { ...AXIS, size: 24, space: 90, grid: { show: false } },
      {
        ...AXIS,
        size: 58,
        grid: { stroke: "#222e3c", width: 1 },
        values: (_, marks) => marks.map((ms) => `${brief(ms)} ms`),
      },
    ],
    series: [{}, ...layers.reverse()],
    hooks: { draw: [(plot) => drawMarks(plot, props())] },
  };
}

function drawMarks(plot: uPlot, { periodUs, selected }: TraceProps): void {
  const { ctx: pen, bbox } = plot;
  const px = devicePixelRatio;
  pen.save();
  if (periodUs) {
    const top = plot.valToPos(periodUs / 1000, "y", true);
    const isAbove = top < bbox.top;
    pen.fillStyle = "#ff8a8a";
    if (!isAbove) pen.fillRect(bbox.left, top, bbox.width, px);
    pen.font = FONT.replace("11", String(11 * px));
    [pen.textAlign, pen.textBaseline] = ["right", "bottom"];
    const words = `budget ${micros(periodUs)}${isAbove ? " ↑" : ""}`;
    pen.fillText(words, bbox.left + bbox.width, Math.max(top, bbox.top) - 2 * px);
  }
  const left = selected === undefined ? -1 : plot.valToPos(selected, "x", true);
  if (left >= bbox.left && left <= bbox.left + bbox.width) {
    pen.fillStyle = "#fff";
    pen.fillRect(left - px, bbox.top, px, bbox.height);
  }
  pen.restore();
}
