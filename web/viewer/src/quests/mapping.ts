// Draws the quests' signs and places on a map.
import type { Client, Vec3 } from "@throng/client";
import { GLYPHS, placesOf, signsOf } from "./goals.js";

const MAX_SIGNS = 40;
const RIM_PX = 14;
/** As in style.css. */
const COLOURS = { offer: "#ffd166", due: "#ffd166", awaited: "#b4c3d1", place: "#6fe3ff" };
const INK = "#16222f";

interface Frame {
  middleM: Vec3;
  pixelM: number;
  sidePx: number;
  isRound: boolean;
}

/** The pen's units are pixels from the middle. A place beyond the map is kept at its rim. */
export function drawGoals(pen: CanvasRenderingContext2D, client: Client, frame: Frame): void {
  if (document.body.classList.contains("without-markers")) return;
  const { middleM, pixelM, sidePx, isRound } = frame;
  const toPx = (x: number, z: number) => [(x - middleM.x) / pixelM, (z - middleM.z) / pixelM];
  pen.save();
  Object.assign(pen, { strokeStyle: INK, lineWidth: 3, lineJoin: "round" });
  Object.assign(pen, { font: "900 13px sans-serif", textAlign: "center", textBaseline: "middle" });

  const signs = signsOf(client);
  let drawn = 0;
  for (const { id, prefab } of signs.size > 0 ? client.entities.values() : []) {
    const sign = signs.get(prefab);
    const pose = sign && client.pose(id);
    if (!sign || !pose) continue;
    const [x, y] = toPx(pose.x, pose.z);
    pen.fillStyle = COLOURS[sign];
    pen.strokeText(GLYPHS[sign], x, y);
    pen.fillText(GLYPHS[sign], x, y);
    if (++drawn === MAX_SIGNS) break;
  }

  pen.fillStyle = COLOURS.place;
  for (const place of placesOf(client)) {
    const [x, y] = toPx(...place);
    const awayPx = isRound ? Math.hypot(x, y) : Math.max(Math.abs(x), Math.abs(y));
    const share = Math.min((sidePx / 2 - RIM_PX) / awayPx, 1);
    const diamond = new Path2D(`M${x * share} ${y * share - 5}l5 5l-5 5l-5 -5Z`);
    pen.stroke(diamond);
    pen.fill(diamond);
  }
  pen.restore();
}
