// @ts-check
// Markers over the points and over spotted enemies, and the progress of the point underfoot.
import { add, drawEach, setShare, setText } from "./page.js";

/** @typedef {import("./game.js").Entity} Entity */

const ABOVE_POINT_M = 5;
const FARTHEST_POINT_M = 160;

/**
 * A disc with a point's letter, in its owner's colour, ringed by how far it leans.
 * @param {HTMLElement} element
 * @param {Entity} point
 */
export function drawPoint(element, { components: { Control, Site } }) {
  const lean = Control.lean > 0 ? "leans-red" : "leans-blue";
  element.className = `point ${Control.owner} ${lean} ${Control.threatened ? "threatened" : ""}`;
  setText(element, Site.letter);
  setShare(element, Math.abs(Control.lean) / 100);
}

/**
 * @param {import("./game.js").Viewer} viewer
 * @param {import("./game.js").Game} game
 */
export function showMarkers(viewer, game) {
  const [points, enemies] = [add(viewer.element, "markers"), add(viewer.element, "markers")];
  const underfoot = add(viewer.element, "underfoot");

  /** @type {(element: HTMLElement, entity: Entity, aboveM: number) => void} */
  const pin = (element, { id }, aboveM) => {
    const pose = viewer.client.pose(id);
    const at = pose && viewer.toScreen({ x: pose.x, y: pose.y + aboveM, z: pose.z });
    element.hidden = !at?.isOnScreen || at.distanceM > FARTHEST_POINT_M;
    if (!at) return;
    element.style.translate = `${at.x}px ${at.y}px`;
    element.dataset.distance = `${Math.round(at.distanceM)} m`;
  };

  /** @param {Entity} point */
  const isUnderfoot = ({ id, components }) => {
    const [at, own] = [viewer.client.pose(id), game.pose];
    return at && own && Math.hypot(at.x - own.x, at.z - own.z) < components.Site.radius_m;
  };

  viewer.onFrame(() => {
    drawEach(points, game.points, (element, point) => {
      drawPoint(element, point);
      pin(element, point, ABOVE_POINT_M);
    });
    drawEach(enemies, game.all("Marker"), (element, marker) => {
      element.className = "spotted";
      pin(element, marker, 0);
    });

    const point = game.points.find(isUnderfoot);
    const team = game.me.Team?.name;
    underfoot.hidden = !point || game.me.Life?.pose === "fallen";
    if (!point) return;
    const { Control, Site } = point.components;
    underfoot.className = `underfoot ${Control.lean > 0 ? "red" : "blue"}`;
    setText(underfoot, `${Control.owner === team ? "Holding" : "Taking"} ${Site.letter}`);
    setShare(underfoot, Math.abs(Control.lean) / 100);
  });
}
