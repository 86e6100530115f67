// What the large map adds: the regions, and which tiles and zones have loaded or are on their way.
import type { Land, PendingContent, Vec3 } from "@throng/client";
import { TILES_PER_FAR } from "../../scene/land/endless/quilt.js";
import { find, make, setText } from "../page.js";

/** map.css has the same colours in the legend. */
const INK = { tile: "#8fe388", pending: "#ffd166", region: "#ffffff", zone: "#ff9df0" };
const MAX_LISTED = 5;

/** The pen's units are metres from `middleM`, of which a pixel spans `pixelM`. */
export function drawStreaming(
  pen: CanvasRenderingContext2D,
  land: Land,
  middleM: Vec3,
  pixelM: number,
): void {
  const box = (
    ink: string,
    fill: number,
    x: number,
    z: number,
    widthM: number,
    depthM = widthM,
  ) => {
    pen.beginPath();
    pen.rect(x - middleM.x, z - middleM.z, widthM, depthM);
    inkPath(pen, ink, fill, 0.75);
  };
  pen.lineWidth = pixelM;
  for (const { level, cornerM, sideM } of land.tiles.values()) {
    if (level === 0) box(INK.tile, 0.12, ...cornerM, sideM);
  }
  const pending = land.pending();
  for (const { kind, name } of pending) {
    if (!land.info || (kind !== "ground" && kind !== "blend" && kind !== "far")) continue;
    const [level, x, z] = name.split("/").map(Number);
    const sideM = land.info.tileM * TILES_PER_FAR ** level;
    box(INK.pending, 0.3, x * sideM, z * sideM, sideM);
  }
  for (const { boundsM, isFar } of land.zones.values()) {
    const [west, north, east, south] = boundsM;
    box(INK.zone, isFar ? 0 : 0.6, west, north, east - west, south - north);
  }
  drawRegions(pen, land, middleM, pixelM);
  list(land, pending);
}

function drawRegions(pen: CanvasRenderingContext2D, land: Land, middleM: Vec3, pixelM: number) {
  for (const { name, at, radiusM, isLoaded } of land.regions) {
    pen.save();
    pen.translate(at[0] - middleM.x, at[1] - middleM.z);
    pen.scale(pixelM, pixelM);
    pen.lineWidth = isLoaded ? 1.5 : 1;
    pen.setLineDash(isLoaded ? [] : [4, 4]);
    pen.beginPath();
    pen.arc(0, 0, radiusM / pixelM, 0, 2 * Math.PI);
    inkPath(pen, INK.region, isLoaded ? 0.1 : 0, 0.9);
    pen.font = "600 11px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.fillText(name, 0, -9);
    pen.restore();
  }
}

function inkPath(pen: CanvasRenderingContext2D, ink: string, fill: number, stroke: number): void {
  pen.fillStyle = pen.strokeStyle = ink;
  pen.globalAlpha = fill;
  pen.fill();
  pen.globalAlpha = stroke;
  pen.stroke();
  pen.globalAlpha = 1;
}

function list({ tiles, zones, regions, stats }: Land, pending: readonly PendingContent[]): void {
  const near = [...tiles.values()].filter(({ level }) => level === 0).length;
  const nearZones = [...zones.values()].filter(({ isFar }) => !isFar).map(({ name }) => name);
  const readings = {
    Tiles: `${near} near, ${tiles.size - near} far`,
    Regions: some(regions.filter(({ isLoaded }) => isLoaded).map(({ name }) => name)),
    Zones: some(nearZones),
    Pending: some(pending.map(({ kind, name }) => `${kind} ${name}`)),
    Downloaded: megabytes(stats.bytesDownloaded),
    "From the cache": megabytes(stats.bytesFromCache),
    "In memory": megabytes(stats.bytesHeld),
  };
  const rows = find("map-readings", HTMLElement);
  Object.entries(readings).forEach(([title, text], row) => {
    if (rows.children.length === row * 2) rows.append(make("dt", "", title), make("dd"));
    setText(rows.children[row * 2 + 1] as HTMLElement, text);
  });
}

function some(names: readonly string[]): string {
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : "";
  return (names.slice(0, MAX_LISTED).join(" · ") || "none") + more;
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(2)} MB`;
}
