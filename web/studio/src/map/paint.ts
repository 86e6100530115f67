// Strokes that everything drawn over the map shares.
import type { Bounds, Point } from "../api/values.js";
import { rectangleOf, toScreen, type View } from "./lens.js";

export type Pen = CanvasRenderingContext2D;

export const INK = "#0b1118";

/** Until the pen is restored. */
export function clipTo(pen: Pen, view: View, bounds: Bounds): void {
  pen.beginPath();
  pen.rect(...rectangleOf(view, bounds));
  pen.clip();
}

/** Centred, with an outline that reads on any ground. */
export function write(pen: Pen, text: string, left: number, top: number, colour = "#fff"): void {
  pen.font = "600 11px system-ui, 'Liberation Sans', sans-serif";
  [pen.textAlign, pen.textBaseline, pen.lineJoin] = ["center", "middle", "round"];
  [pen.strokeStyle, pen.lineWidth, pen.fillStyle] = [INK, 3, colour];
  pen.strokeText(text, left, top);
  pen.fillText(text, left, top);
}

export function ring(pen: Pen, [left, top]: [number, number], radius: number, colour: string) {
  pen.beginPath();
  pen.arc(left, top, radius, 0, 2 * Math.PI);
  [pen.strokeStyle, pen.lineWidth] = [colour, 1.5];
  pen.stroke();
}

export function line(pen: Pen, view: View, points: readonly Point[], colour: string, width = 2) {
  pen.beginPath();
  for (const [x, , z] of points) pen.lineTo(...toScreen(view, x, z));
  [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [colour, width, "round"];
  pen.stroke();
}
