// The colours of a heat map: its cells on the canvas, its trails, and its legend.
import type { Trail } from "../api/telemetry.js";
import { rectangleOf, toScreen, type View } from "../map/lens.js";
import { line, type Pen, write } from "../map/paint.js";
import { along, css, type Rgb } from "../widgets/colours.js";
import { brief, count } from "../widgets/format.js";
import type { Grid } from "./grid.js";

const HEAT: Rgb[] = [
  [88, 60, 190],
  [190, 55, 150],
  [245, 100, 60],
  [253, 190, 50],
  [255, 252, 190],
];
const CHANGE: Rgb[] = [
  [70, 190, 255],
  [60, 115, 200],
  [120, 120, 130],
  [205, 85, 70],
  [255, 130, 70],
];

export interface Scale {
  peak: number;
  isSigned: boolean;
}

/** One pixel a cell. Colours go by the square root, so that one hot spot does not hide the rest. */
export function pictureOf({ side, values }: Grid, { peak, isSigned }: Scale): HTMLCanvasElement {
  const image = new ImageData(side, side);
  for (const [index, value] of values) {
    const strength = Math.sqrt(Math.abs(value) / peak);
    const share = isSigned ? 0.5 + (Math.sign(value) * strength) / 2 : strength;
    const opacity = (isSigned ? 30 : 110) + 320 * strength;
    image.data.set([...along(isSigned ? CHANGE : HEAT, share), opacity], 4 * index);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

export function drawPicture(pen: Pen, view: View, grid: Grid, picture: HTMLCanvasElement): void {
  pen.imageSmoothingEnabled = false;
  pen.drawImage(picture, ...rectangleOf(view, grid.bounds));
  pen.imageSmoothingEnabled = true;
}

export function drawTrails(pen: Pen, view: View, trails: readonly Trail[]): void {
  for (const { points } of trails) line(pen, view, points, "rgb(140 225 255 / 60%)", 1.25);
  for (const [x, , z] of trails.flatMap(({ points }) => points.slice(-1))) {
    write(pen, "×", ...toScreen(view, x, z));
  }
}

export function Legend({ peak, isSigned, unit }: Scale & { unit: string }) {
  const marks = isSigned ? [-peak, -peak / 4, 0, peak / 4, peak] : [0, peak / 4, peak];
  const stops = (isSigned ? CHANGE : HEAT).map(css).join();
  return (
    <div class="legend">
      <i style={{ background: `linear-gradient(to right, ${stops})` }} />
      <p>
        {marks.map((mark) => (
          <span>{signed(mark, isSigned)}</span>
        ))}
      </p>
      <small class="muted">{unit}</small>
    </div>
  );
}

export function signed(value: number, isSigned: boolean): string {
  const size = Math.abs(value) >= 1000 ? count(value) : brief(value);
  return isSigned && value > 0 ? `+${size}` : size;
}
