// The live map: everything in the running world, and an inspector for one entity.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Dot } from "../api/live.js";
import { fromScreen, Lens, toScreen, type View } from "../map/lens.js";
import type { Pen } from "../map/paint.js";
import type { Pixel } from "../map/surface.js";
import { MapView } from "../map/view.js";
import { call } from "../server/calls.js";
import { useAnswer } from "../server/hooks.js";
import { setParams, useAddress } from "../shell/address.js";
import { useShortcuts } from "../shell/shortcuts.js";
import { useStudio } from "../shell/studio.js";
import { Page } from "../widgets/layout.js";
import { attempt } from "../widgets/toasts.js";
import { Inspector, type Mode } from "./inspector.js";
import * as layers from "./layers.js";
import "./live.css";
import { Overview } from "./overview.js";
import { Caption, type Shown, Tools } from "./tools.js";
import { useEntity, useLive } from "./watching.js";

const CLOSE_SCALE = 4;

/** Where the map was left is where it is found again. */
const lens = new Lens();

export default function LivePage() {
  const { world } = useStudio();
  const { params } = useAddress();
  const [id, instance] = [params.id, Number(params.instance) || 0];
  const [shown, setShown] = useState<Shown>({ regions: true, things: true });
  const [mode, setMode] = useState<Mode>("look");
  const { live, motion, heardMs, error } = useLive(lens, instance);
  const asked = useEntity(id);
  const entity = asked.isStale || asked.error ? undefined : asked.value;
  const isWatched = mode === "follow" && entity?.player?.is_connected;
  const sent = useAnswer("player/sent", isWatched ? { id: entity.id } : null, 1000);
  const placed = useRef<layers.Placed[]>([]);
  /** Whoever is chosen by a link or a search is brought into sight, but not one that was clicked. */
  const inSight = useRef<string>(undefined);
  const sharers = live?.sims.filter((sim) => sim.instance === instance) ?? [];
  const shading = shown.shading ?? (sharers.length > 1 ? "owner" : "off");

  function fit() {
    setMode("look");
    lens.fit(world.home);
  }

  function placeOfChosen(): [number, number] | undefined {
    const dot = entity && (live?.dots.find((dot) => dot.id === id) ?? entity);
    return dot && motion.placeOf(dot, performance.now());
  }

  useState(() => lens.value.width === 0 && lens.fit(world.home));
  useLayoutEffect(() => setMode("look"), [id]);
  useEffect(() => {
    if (!entity || (inSight.current === id && mode !== "follow")) return;
    if (inSight.current !== id) lens.centre(entity.at[0], entity.at[2], CLOSE_SCALE);
    inSight.current = id;
    if (entity.instance !== instance) setParams({ instance: entity.instance || null });
  }, [entity]);
  useShortcuts("Live map", [
    {
      keys: "Escape",
      does: "Stop, or choose nothing",
      run: () => (mode === "look" ? setParams({ id: null }) : setMode("look")),
    },
  ]);

  function prepare() {
    const place = mode === "follow" && placeOfChosen();
    if (place) lens.centre(...place);
  }

  function draw(pen: Pen, view: View): boolean {
    if (!live) return false;
    const nowMs = performance.now();
    placed.current = live.dots
      .filter(({ kind }) => shown.things || kind !== "other")
      .sort((a, b) => Number(b.id === id) - Number(a.id === id))
      .map((dot) => [dot, toScreen(view, ...motion.placeOf(dot, nowMs))]);
    layers.drawSectors(pen, view, world, live, shading);
    if (shown.regions) layers.drawRegions(pen, view, world.regions);
    layers.drawHandoffs(pen, view, live, nowMs - heardMs);
    layers.drawDots(pen, view, placed.current, sent.value);
    const place = placeOfChosen();
    if (place && entity?.instance === instance) {
      layers.drawChosen(pen, view, entity, toScreen(view, ...place), mode === "follow");
    }
    const isSpreading = live.handoffs.length > 0 && nowMs < heardMs + layers.HANDOFF_MS;
    return isSpreading || motion.isMoving(nowMs);
  }

  function handleClick(at: Pixel) {
    if (mode === "teleport" && entity) {
      const [x, z] = fromScreen(lens.value, ...at);
      const moved = call("entity/teleport", { id: entity.id, x, z });
      void attempt(moved, `Teleported ${layers.nameOf(entity)}`);
      return setMode("look");
    }
    inSight.current = layers.nearest(placed.current, at)?.id;
    setParams({ id: inSight.current });
  }

  function describe(at: Pixel) {
    const dot = mode !== "teleport" && layers.nearest(placed.current, at);
    return dot && [dot.name, dot.prefab].filter(Boolean).join(" · ");
  }

  function goTo(dot: Dot) {
    inSight.current = undefined;
    setParams({ id: dot.id });
  }

  const tools = { live, instance, shown: { ...shown, shading }, onShow: setShown, onFind: goTo };
  return (
    <Page title="Live map" tools={<Tools {...tools} />}>
      <div class={`stage ${mode}`}>
        <MapView
          label="Map"
          shade={0.25}
          onFit={fit}
          onClick={handleClick}
          onPan={() => mode === "follow" && setMode("look")}
          {...{ lens, prepare, draw, describe }}
        >
          <Caption {...{ live, error, mode, entity }} />
        </MapView>
      </div>
      <aside class="side" aria-label="Inspector">
        {id ? (
          <Inspector key={id} asked={asked} sent={sent} mode={mode} onMode={setMode} />
        ) : (
          <Overview live={live} shading={shading} lens={lens} />
        )}
      </aside>
    </Page>
  );
}
