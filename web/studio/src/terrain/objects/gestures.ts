// Places, selects and moves single objects with the pointer.
import type { Pair, Vec3 } from "@throng/client";
import type { Camera } from "@throng/viewer";
import type { Gesture, Pointer } from "../gesture.js";
import { TOOLS } from "../settings.js";
import type { Ground } from "../strokes/ground.js";
import { pixelOf, YAW_STEPS } from "./pixel.js";
import type { Selection } from "./selection.js";

/** A press that moves less than this is a click. */
const DRAG_PX = 6;

export function placing(
  ground: Ground,
  start: Pointer,
  atM: Vec3,
  pixel: [number, number],
): Gesture {
  const cell = ground.cellAt(atM);
  const [kind, firstYaw] = pixel;
  return {
    verb: TOOLS.place.verb,
    advance(sketch, pointer) {
      const to = isDrag(start, pointer) ? pointer.atM : undefined;
      const turns = to && Math.atan2(to.x - atM.x, to.z - atM.z) / (2 * Math.PI);
      const yaw = turns === undefined ? firstYaw : turns * YAW_STEPS;
      sketch.alter("objects", ...cell, () => pixelOf(kind, yaw));
    },
  };
}

/** On an object it selects that and moves all that are selected. Elsewhere it drags out a box. */
export function selecting(
  ground: Ground,
  selection: Selection,
  camera: Camera,
  start: Pointer,
): Gesture {
  const held = selection.objects.map(({ cell }) => cell);
  const hit = selection.under(camera, start.px);
  const others = held.filter((cell) => String(cell) !== String(hit));
  const wasHeld = others.length < held.length;
  if (!hit) return boxing(selection, camera, start, start.hasShift ? held : []);
  if (start.hasShift) selection.set(wasHeld ? others : [...held, hit]);
  else if (!wasHeld) selection.set([hit]);
  return moving(ground, selection, start);
}

function boxing(selection: Selection, camera: Camera, start: Pointer, kept: Pair[]): Gesture {
  let corner: Pair | undefined;
  return {
    verb: TOOLS.select.verb,
    advance(_, { px }) {
      if (px !== corner) selection.set([...kept, ...selection.within(camera, start.px, px)]);
      corner = px;
    },
    mark: (pen) => pen.box(start.px, corner ?? start.px, { colour: "white", isDashed: true }),
  };
}

/** They stop at the last place where all of them fit. */
function moving(ground: Ground, selection: Selection, start: Pointer): Gesture {
  const { objects } = selection;
  const stepM = ground.stepM("objects");
  let cells = objects.map(({ cell }) => cell);
  let hasBegun = false;
  return {
    verb: TOOLS.select.verb,
    advance(sketch, pointer) {
      const [from, to] = [start.atM, pointer.atM];
      hasBegun ||= isDrag(start, pointer);
      if (!hasBegun || !from || !to) return;
      const [across, down] = [to.x - from.x, to.z - from.z].map((it) => Math.round(it / stepM));
      const goals = objects.map(({ cell }): Pair => [cell[0] + across, cell[1] + down]);
      const own = new Set(cells.map(String));
      const isFree = (cell: Pair) => own.has(String(cell)) || sketch.get("objects", ...cell) === 0;
      if (String(goals[0]) === String(cells[0]) || !goals.every(isFree)) return;
      for (const cell of cells) sketch.alter("objects", ...cell, () => 0);
      goals.forEach((cell, at) => sketch.alter("objects", ...cell, () => objects[at].pixel));
      selection.set((cells = goals));
    },
  };
}

function isDrag(start: Pointer, { px }: Pointer): boolean {
  return Math.hypot(px[0] - start.px[0], px[1] - start.px[1]) >= DRAG_PX;
}
