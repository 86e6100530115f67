// One heat map, or two that move together, beside their legend and hottest spots.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Bounds } from "../api/values.js";
import type { Filter } from "../api/telemetry.js";
import { around, boundsOf, fromScreen, Lens, toScreen, type View } from "../map/lens.js";
import { type Pen, ring, write } from "../map/paint.js";
import type { Pixel } from "../map/surface.js";
import { MapView } from "../map/view.js";
import { useAnswer } from "../server/hooks.js";
import { setParams, useAddress } from "../shell/address.js";
import { useStudio } from "../shell/studio.js";
import { plural } from "../widgets/format.js";
import { filtersOf, useCounts } from "./counting.js";
import type { Query } from "./filters.js";
import { type Grid, gridOver, hottest, peakOf, type Spot, valueAt } from "./grid.js";
import { drawPicture, drawTrails, pictureOf, type Scale, signed } from "./picture.js";
import { Summary } from "./summary.js";

const SETTLE_MS = 200;
const OVERVIEW = { side: 96 };
const MOST_SPOTS = 8;
const CLOSE_M = 24;

export function HeatMaps({ query, refreshes }: { query: Query; refreshes: number }) {
  const { world } = useStudio();
  const { at, trails } = useAddress().params;
  const [lens] = useState(() => new Lens());
  const view = useRestingView(lens);
  const whole = useCounts(query, OVERVIEW, refreshes);
  const area = view && whole.value ? gridOver(boundsOf(view), view.scale) : null;
  const seen = useCounts(query, area, refreshes);
  const spots = useMemo(
    () => (whole.value ? hottest(whole.value.grids.at(-1)!, MOST_SPOTS) : []),
    [whole.value],
  );

  function fit() {
    const heat = whole.value?.heats.find(({ events }) => events > 0);
    if (!heat || !world.is_endless) return lens.fit(world.home);
    const [x0, z0, x1, z1] = heat.bounds;
    lens.fit(around((x0 + x1) / 2, (z0 + z1) / 2, Math.max((x1 - x0) / 2, CLOSE_M)));
  }

  function goTo({ x, z, radiusM }: Spot) {
    lens.fit(around(x, z, Math.max(4 * radiusM, CLOSE_M)));
  }

  const isPlaced = useRef(false);
  useEffect(() => {
    if (isPlaced.current) return;
    const [x, z] = (at ?? "").split(",").map(Number);
    const isLinked = Number.isFinite(x + z);
    isPlaced.current = isLinked || Boolean(whole.value) || !world.is_endless;
    if (isLinked) goTo({ x, z, radiusM: 8, value: 0 });
    else fit();
    setParams({ at: null });
  }, [whole.value]);

  const shown = seen.value?.query ?? query;
  const isSigned = shown.comparison?.isDifference ?? false;
  const scale = useMemo(() => ({ peak: peakOf(seen.value?.grids ?? []), isSigned }), [seen.value]);
  const filters = isSigned ? [shown.filter] : filtersOf(shown);
  const error = seen.error ?? whole.error;
  return (
    <>
      {filters.map((filter, index) => (
        <Pane
          key={index}
          {...{ lens, filter, scale, fit }}
          query={shown}
          grid={seen.value?.grids[index]}
          spots={index === filters.length - 1 ? spots : []}
          trailsWithin={trails ? area?.bounds : undefined}
          isBusy={!error && (seen.isStale || whole.isStale)}
          error={error}
        />
      ))}
      <Summary {...{ whole, scale, spots, goTo }} grid={seen.value?.grids[0]} />
    </>
  );
}

function Pane(props: {
  lens: Lens;
  query: Query;
  filter: Filter;
  grid: Grid | undefined;
  scale: Scale;
  spots: Spot[];
  trailsWithin: Bounds | undefined;
  isBusy: boolean;
  error: Error | null;
  fit(): void;
}) {
  const { lens, filter, grid, scale, trailsWithin: bounds } = props;
  const { comparison } = props.query;
  const picture = useMemo(() => grid && pictureOf(grid, scale), [grid, scale]);
  const trails = useAnswer("telemetry/trails", bounds ? { filter, bounds } : null);
  const error = props.error ?? trails.error;

  function draw(pen: Pen, view: View) {
    if (grid && picture) drawPicture(pen, view, grid, picture);
    if (trails.value) drawTrails(pen, view, trails.value.trails);
    props.spots.forEach(({ x, z, radiusM }, index) => {
      const [centre, radius] = [toScreen(view, x, z), Math.max(radiusM * view.scale, 12)];
      ring(pen, centre, radius, "rgb(255 255 255 / 50%)");
      write(pen, String(index + 1), centre[0], centre[1] - radius - 8);
    });
  }

  function describe(at: Pixel) {
    const value = grid && valueAt(grid, ...fromScreen(lens.value, ...at));
    if (!value) return null;
    return comparison
      ? `${signed(value, scale.isSigned)} per 100 sessions`
      : plural(value, "event");
  }

  const versions = scale.isSigned ? `${filter.version} minus ${comparison?.base}` : filter.version;
  return (
    <MapView label="Heat map" shade={0.55} onFit={props.fit} {...{ lens, draw, describe }}>
      <div class="floating caption row" aria-busy={props.isBusy}>
        <strong>{filter.event}</strong> {versions}
        {trails.value && <span class="muted">{plural(trails.value.trails.length, "trail")}</span>}
        {props.isBusy && <span class="loading">Counting…</span>}
        {error && <span class="bad">{error.message}</span>}
      </div>
    </MapView>
  );
}

/** The view, once it has stopped moving. */
function useRestingView(lens: Lens): View | undefined {
  const [view, setView] = useState<View>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function wait() {
      clearTimeout(timer);
      timer = setTimeout(() => lens.value.width > 0 && setView(lens.value), SETTLE_MS);
    }
    const stop = lens.listen(wait);
    wait();
    return () => (stop(), clearTimeout(timer));
  }, [lens]);
  return view;
}
