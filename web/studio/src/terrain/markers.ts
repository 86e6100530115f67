// What the editor draws on the ground: the brush, the selection, and a template's locked edges.
import type { Pair, Vec3 } from "@throng/client";
import type { Pen } from "../spectator/pen.js";
import { outline } from "./brushes/footprint.js";
import { kindOf, YAW_STEPS, yawOf } from "./objects/pixel.js";
import type { Picked } from "./objects/selection.js";
import type { Settings } from "./settings.js";
import type { Ground } from "./strokes/ground.js";

const COLOURS = { brush: "white", selected: "#ffd166", locked: "#ff8a80" };
const MOST_MARKED = 400;
const RING_M = { least: 0.8, margin: 0.4 };
/** The greatest edge itself is in the next tile, which has no ground. */
const INSET_M = 0.01;

export function markBrush(pen: Pen, ground: Ground, settings: Settings, atM: Vec3): void {
  const { tool, shape, sizeM, softness } = settings;
  if (tool === "select") return;
  if (tool === "place") return markObject(pen, ground, ground.cellAt(atM), COLOURS.brush);
  const ring = (radiusM: number) => outline(shape, radiusM, [atM.x, atM.z]);
  const [steps, colour] = [{ round: 1, square: 16, plus: 6 }[shape], COLOURS.brush];
  pen.drape(ring(sizeM / 2), steps, { colour });
  if (tool === "scatter" || tool === "clear" || softness === 0) return;
  pen.drape(ring((sizeM / 2) * (1 - softness)), steps, { colour, widthPx: 1, isDashed: true });
}

export function markObject(pen: Pen, ground: Ground, cell: Pair, colour = COLOURS.brush): void {
  const [atM, pixel] = [ground.spotOf(cell), ground.read("objects", ...cell)];
  if (!atM) return;
  const size = ground.info?.objects.get(kindOf(pixel ?? 0))?.collider?.size ?? [0, 0, 0];
  const radiusM = Math.max(Math.max(size[0], size[2]) / 2 + RING_M.margin, RING_M.least);
  pen.drape(outline("round", radiusM, [atM.x, atM.z]), 1, { colour });
  if (!pixel) return;
  const yaw = (yawOf(pixel) / YAW_STEPS) * 2 * Math.PI;
  const ahead = (radii: number): Pair => [
    atM.x + Math.sin(yaw) * radiusM * radii,
    atM.z + Math.cos(yaw) * radiusM * radii,
  ];
  pen.drape([ahead(1), ahead(1.8)], 1, { colour });
}

export function markSelection(pen: Pen, ground: Ground, objects: readonly Picked[]): void {
  for (const { cell } of objects.slice(0, MOST_MARKED))
    markObject(pen, ground, cell, COLOURS.selected);
}

export function markLockedEdges(pen: Pen, ground: Ground): void {
  const halfM = (ground.info?.tileM ?? 0) / 2;
  const edges = outline("square", halfM - INSET_M, [halfM, halfM]);
  pen.drape(edges, 64, { colour: COLOURS.locked, widthPx: 2 });
  edges.forEach(([x, z], side) => {
    const [nextX, nextZ] = edges[(side + 1) % edges.length];
    const middle = { x: (x + nextX) / 2, y: 0, z: (z + nextZ) / 2 };
    const y = ground.spotOf(ground.cellAt(middle))?.y;
    if (y !== undefined) pen.label({ ...middle, y }, 0, "Locked edge", COLOURS.locked);
  });
}
