// Draws the running world over the map: sectors, regions, handoffs, dots and the chosen entity.
import type { Dot, Entity, Live, Region, Sent, World } from "../api/live.js";
import { rectangleOf, toScreen, type View } from "../map/lens.js";
import { clipTo, INK, line, type Pen, ring, write } from "../map/paint.js";
import type { Pixel } from "../map/surface.js";
import { along, css, type Rgb, seriesColour } from "../widgets/colours.js";
import { percent, plural } from "../widgets/format.js";

export const KIND_COLOURS = { player: "#5cc8ff", npc: "#ff9a62", other: "#c3ced9" };
export const HANDOFF_MS = 3000;
const CHOSEN = "#ffd166";
const MOST_NAMES = 80;
const LOAD: Rgb[] = [
  [70, 150, 255],
  [245, 205, 70],
  [245, 80, 70],
];

export type Shading = "off" | "owner" | "load";
/** A dot, and where on the screen it is. */
export type Placed = [Dot, Pixel];

export function nameOf({ name, prefab }: Pick<Dot, "name" | "prefab">): string {
  return name || prefab;
}

export function simColour(id: number, busy: number, shading: Shading): string {
  return shading === "load" ? css(along(LOAD, busy)) : seriesColour(id);
}

export function drawSectors(pen: Pen, view: View, world: World, live: Live, shading: Shading) {
  const { sectors, sims } = live;
  if (!sectors || shading === "off") return;
  const { side_m, first, columns, owners, entities } = sectors;
  const busy = new Map(sims.map((sim) => [sim.id, sim.busy]));
  pen.save();
  if (!world.is_endless) clipTo(pen, view, world.home);
  owners.forEach((owner, index) => {
    if (owner === null) return;
    const x = (first[0] + (index % columns)) * side_m;
    const z = (first[1] + Math.floor(index / columns)) * side_m;
    const [left, top, side] = rectangleOf(view, [x, z, x + side_m, z + side_m]);
    const colour = simColour(owner, busy.get(owner) ?? 0, shading);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colour, colour, 1];
    pen.globalAlpha = 0.16;
    pen.fillRect(left, top, side, side);
    pen.globalAlpha = 0.55;
    if (side > 12) pen.strokeRect(left + 0.5, top + 0.5, side - 1, side - 1);
    pen.globalAlpha = 1;
    if (side < 150) return;
    const load = shading === "load" ? ` at ${percent(busy.get(owner) ?? 0)}` : "";
    const words = `sim ${owner}${load} · ${plural(entities[index], "entity", "entities")}`;
    write(pen, words, left + side / 2, top + 12, colour);
  });
  pen.restore();
}

export function drawRegions(pen: Pen, view: View, regions: Region[]): void {
  for (const { name, at, radius_m } of regions) {
    const [centre, radius] = [toScreen(view, ...at), radius_m * view.scale];
    pen.setLineDash(radius < 2000 ? [6, 5] : []);
    ring(pen, centre, radius, "rgb(255 255 255 / 55%)");
    pen.setLineDash([]);
    if (radius > 8) write(pen, name, centre[0], centre[1] - radius - 9, "#dbe5ee");
  }
}

/** Each is a ring that spreads and fades, in the colour of the sim that took the entity. */
export function drawHandoffs(pen: Pen, view: View, { handoffs }: Live, sinceMs: number): void {
  for (const { from, to, at, age_ms } of handoffs) {
    const age = (age_ms + sinceMs) / HANDOFF_MS;
    if (age >= 1) continue;
    const centre = toScreen(view, at[0], at[2]);
    pen.globalAlpha = 1 - age * age;
    ring(pen, centre, 7 + 16 * age, seriesColour(to));
    if (handoffs.length <= 20) write(pen, `${from} → ${to}`, centre[0], centre[1] + 20);
  }
  pen.globalAlpha = 1;
}

/** With `sent`, what that player is not told of is faint. The first in a crowd gets its name. */
export function drawDots(pen: Pen, view: View, placed: Placed[], sent: Sent | undefined): void {
  const told = sent && new Set([sent.client.avatar, ...sent.entities.map(({ id }) => id)]);
  const size = Math.min(Math.max(view.scale * 0.9, 4), 8);
  const fade = (dot: Dot) => (pen.globalAlpha = !told || told.has(dot.id) ? 1 : 0.3);
  [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [INK, 1, "round"];
  for (const kind of ["other", "npc", "player"] as const) {
    pen.fillStyle = KIND_COLOURS[kind];
    for (const [dot, [left, top]] of placed) {
      if (dot.kind !== kind) continue;
      fade(dot);
      pen.beginPath();
      if (kind === "other") pen.rect(left - size / 2, top - size / 2, size, size);
      else {
        // A drop that points where it faces.
        const facing = Math.PI / 2 - dot.yaw;
        pen.arc(left, top, size, facing + 0.95, facing - 0.95);
        pen.lineTo(left + 1.8 * size * Math.cos(facing), top + 1.8 * size * Math.sin(facing));
        pen.closePath();
      }
      pen.fill();
      pen.stroke();
    }
  }
  const taken: Pixel[] = [];
  for (const [dot, [left, top]] of placed) {
    if (!dot.name || dot.kind === "other" || view.scale < 1 || taken.length >= MOST_NAMES) continue;
    if (taken.some(([x, y]) => Math.abs(x - left) < 50 && Math.abs(y - top) < 13)) continue;
    taken.push([left, top]);
    fade(dot);
    write(pen, dot.name, left, top - size - 13);
  }
  pen.globalAlpha = 1;
}

export function drawChosen(pen: Pen, view: View, entity: Entity, at: Pixel, showsView: boolean) {
  const path = entity.walk?.path ?? [];
  if (path.length > 0) {
    line(pen, view, [entity.at, ...path], INK, 4);
    line(pen, view, [entity.at, ...path], CHOSEN);
    const [x, , z] = path[path.length - 1];
    ring(pen, toScreen(view, x, z), 4, CHOSEN);
  }
  if (showsView && entity.player) {
    ring(pen, at, entity.player.view_m * view.scale, KIND_COLOURS.player);
  }
  ring(pen, at, 11, CHOSEN);
}

/** Of two that are as near, a player is taken before a thing. */
export function nearest(placed: Placed[], [left, top]: Pixel): Dot | undefined {
  let best: [Dot | undefined, number] = [undefined, 14];
  for (const [dot, [x, y]] of placed) {
    const apart = Math.hypot(x - left, y - top) + (dot.kind === "other" ? 4 : 0);
    if (apart < best[1]) best = [dot, apart];
  }
  return best[0];
}
