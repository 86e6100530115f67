// Marks on a chart what stands on the land: objects, scenery, and the zones' models and floors.
import type { Client, Piece } from "@throng/client";

const INK = { object: "rgb(14 42 20 / 60%)", built: "#e9dfc9", floor: "#a89d88" };
const MARKS_PER_STEP = 64;
/** On a coarser chart objects would only be noise. */
const OBJECTS_UNDER_PIXEL_M = 4;
const MODEL_PX = 3;

export interface Square {
  /** Its middle. */
  readonly x: number;
  readonly z: number;
  readonly sideM: number;
}

export function* drawLandmarks(
  pen: OffscreenCanvasRenderingContext2D,
  client: Client,
  { x, z, sideM }: Square,
) {
  const sidePx = pen.canvas.width;
  const pixelM = sideM / sidePx;
  let count = 0;
  for (const { ink, at, widthM, depthM, yaw } of marksOf(client, pixelM)) {
    if (++count % MARKS_PER_STEP === 0) yield;
    const [across, down] = [(at[0] - x) / pixelM, (at[1] - z) / pixelM];
    const [width, depth] = [Math.max(widthM / pixelM, 1), Math.max(depthM / pixelM, 1)];
    if (Math.max(Math.abs(across), Math.abs(down)) > sidePx / 2 + width + depth) continue;
    const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
    pen.setTransform(cos, -sin, sin, cos, across + sidePx / 2, down + sidePx / 2);
    pen.fillStyle = ink;
    pen.fillRect(-width / 2, -depth / 2, width, depth);
  }
}

function* marksOf({ land, world }: Client, pixelM: number) {
  const dot = (ink: string, x: number, z: number, sidePx: number) => {
    return { ink, at: [x, z], widthM: sidePx * pixelM, depthM: sidePx * pixelM, yaw: 0 };
  };
  for (const tile of pixelM < OBJECTS_UNDER_PIXEL_M ? land.tiles.values() : []) {
    for (const { x, z } of tile.objects()) yield dot(INK.object, x, z, 1.5);
  }
  yield* footprintsOf(world?.scenery ?? []);
  for (const { floors, pieces, models } of land.zones.values()) {
    for (const { at, sizeM } of floors) {
      const [widthM, depthM] = sizeM;
      yield {
        ink: INK.floor,
        at: [at[0] + widthM / 2, at[2] + depthM / 2],
        widthM,
        depthM,
        yaw: 0,
      };
    }
    yield* footprintsOf(pieces);
    for (const { at } of models) yield dot(INK.built, at[0], at[2], MODEL_PX);
  }
}

function* footprintsOf(pieces: readonly Piece[]) {
  for (const { at, size, yaw, colour, surface } of pieces) {
    // Walls would not show on a slab of their own ink.
    const ink = colour ?? (surface === "concrete" ? INK.floor : INK.built);
    yield { ink, at: [at[0], at[2]], widthM: size[0], depthM: size[2], yaw };
  }
}
