// Signs over the NPCs that have to do with a quest, and beacons on objectives' places.
import type { Client } from "@throng/client";
import { MathUtils, Vector3 } from "three";
import { find, make, setText } from "../hud/page.js";
import { NO_GROUND_M } from "../scene/land/landscape.js";
import type { Sight } from "../scene/view.js";
import { GLYPHS, placesOf, signsOf } from "./goals.js";

const SIGNS = { most: 24, rangeM: 80, aboveTopM: 0.2, leastScale: 0.6 };
const BEACON_ABOVE_M = 2;
/** Keeps a beacon clear of the dock and the key list. */
const MARGIN_PX = { x: 36, y: 84 };
/** They lie at the right edge, so a beacon that is held there steps to their left. */
const COVERS = ["tracker", "minimap"];

interface Marker {
  className: string;
  text: string;
  x: number;
  y: number;
  scale?: number;
  /** Of a beacon at the edge: the way to its place, clockwise from the right. */
  angle?: number;
}

export class Markers {
  private readonly layer = find("markers", HTMLElement);
  private readonly elements: HTMLElement[] = [];

  place(client: Client, sight: Sight | undefined): void {
    const { elements } = this;
    const markers = sight ? [...beaconsIn(client, sight), ...signsIn(client, sight)] : [];
    for (const spare of elements.splice(markers.length)) spare.remove();
    markers.forEach(({ className, text, x, y, scale = 1, angle = 0 }, at) => {
      const element = (elements[at] ??= this.layer.appendChild(make("div")));
      if (element.className !== className) element.className = className;
      setText(element, text);
      element.style.transform = `translate(${x}px, ${y}px)`;
      element.style.setProperty("--scale", scale.toFixed(2));
      element.style.setProperty("--angle", `${angle.toFixed(2)}rad`);
    });
  }
}

const point = new Vector3();

function signsIn(client: Client, { actors, camera }: Sight): Marker[] {
  const signs = signsOf(client);
  const markers: Marker[] = [];
  for (const actor of signs.size > 0 ? actors : []) {
    if (actor.distanceM > SIGNS.rangeM || markers.length === SIGNS.most) break;
    const sign = signs.get(actor.entity.prefab);
    if (!sign || !camera.toScreenPx(actor.pose, actor.topM + SIGNS.aboveTopM, point)) continue;
    const scale = MathUtils.lerp(1, SIGNS.leastScale, actor.distanceM / SIGNS.rangeM);
    markers.push({ className: `sign ${sign}`, text: GLYPHS[sign], x: point.x, y: point.y, scale });
  }
  return markers;
}

function beaconsIn(client: Client, { camera, landscape }: Sight): Marker[] {
  const { focusM } = camera;
  const places = placesOf(client);
  const covers =
    places.length > 0 ? COVERS.map((id) => find(id, HTMLElement).getBoundingClientRect()) : [];
  return places.map(([x, z]) => {
    const groundM = landscape.heightM(x, z);
    const y = groundM > NO_GROUND_M ? Math.max(groundM, landscape.waterM) : focusM.y;
    camera.toScreenPx({ x, y, z }, BEACON_ABOVE_M, point);
    const spot = withinWindow(point, innerWidth, innerHeight);
    for (const { left, top, bottom, height } of spot.angle === undefined ? [] : covers) {
      const isLevel = height > 0 && spot.y > top - MARGIN_PX.x && spot.y < bottom + MARGIN_PX.x;
      if (isLevel) spot.x = Math.min(spot.x, left - MARGIN_PX.x);
    }
    const className = spot.angle === undefined ? "beacon" : "beacon beyond";
    return { className, text: distance(Math.hypot(x - focusM.x, z - focusM.z)), ...spot };
  });
}

/** `point` is as `Camera.toScreenPx` leaves it. */
export function withinWindow(point: Vector3, widthPx: number, heightPx: number) {
  const [halfX, halfY] = [widthPx / 2, heightPx / 2];
  const [roomX, roomY] = [Math.max(halfX - MARGIN_PX.x, 1), Math.max(halfY - MARGIN_PX.y, 1)];
  const isBehind = point.z <= 0;
  // What is behind the eye is projected mirrored. It goes below, however high it is.
  const dx = (isBehind ? halfX - point.x : point.x - halfX) || 0;
  const dy = isBehind ? roomY : point.y - halfY;
  const beyond = Math.max(Math.abs(dx) / roomX, Math.abs(dy) / roomY);
  if (beyond < 1) return { x: point.x, y: point.y, angle: undefined };
  return { x: halfX + dx / beyond, y: halfY + dy / beyond, angle: Math.atan2(dy, dx) };
}

function distance(metres: number): string {
  return metres < 999.5 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;
}
