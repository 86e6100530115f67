// @ts-check
// Moves the sun by the world's sundial, with birds by day and crickets by night.
import { regularly } from "./page.js";
import { componentsOf } from "./sight.js";

/** As in scripts/day.luau. */
const HOUR_MS = 40_000;
const [SUNRISE, SUNSET] = [6, 18];
const CALLS_APART_MS = { least: 8000, most: 20_000 };

/** @param {number} hour */
export function isDaylight(hour) {
  return hour >= SUNRISE && hour < SUNSET;
}

/** @param {import("./page.js").Viewer} viewer */
export function followDay(viewer) {
  const { client } = viewer;
  const sundial = componentsOf(client, "Sundial");
  let reading = { hour: NaN, atMs: 0 };
  let nextCallMs = 0;

  const moveSun = () => {
    const [hour, nowMs] = [sundial()?.Day?.hour, performance.now()];
    if (hour !== undefined && hour !== reading.hour) reading = { hour, atMs: nowMs };
    if (reading.atMs > 0) viewer.hour = (reading.hour + (nowMs - reading.atMs) / HOUR_MS) % 24;
  };
  viewer.onFrame(moveSun);

  regularly(viewer, () => {
    moveSun();
    const isUnderground = Boolean(client.views.lobby?.within);
    if (viewer.hour === undefined || isUnderground || performance.now() < nextCallMs) return;
    const { least, most } = CALLS_APART_MS;
    nextCallMs = performance.now() + least + Math.random() * (most - least);
    viewer.playSound(isDaylight(viewer.hour) ? "sounds/birds.wav" : "sounds/crickets.wav");
  });
}
