// Draws lines and names over the picture, at places in the world.
import type { Pair, Vec3 } from "@throng/client";
import type { Camera } from "@throng/viewer";
import type { HeightM } from "./orbit.js";

const HALO = "rgb(8 12 18 / 55%)";
const FONT = '600 11px system-ui, "Liberation Sans", sans-serif';
const LABEL = { heightPx: 17, paddingPx: 6, mostPx: 150 };

export interface Line {
  colour: string;
  widthPx?: number;
  isDashed?: boolean;
}

export class Pen {
  private readonly spot;
  private readonly labels: { x: number; y: number; widthPx: number }[] = [];

  constructor(
    private readonly paper: CanvasRenderingContext2D,
    private readonly camera: Camera,
    private readonly heightM: HeightM,
  ) {
    this.spot = camera.eyeM.clone();
  }

  /** A closed outline that lies on the ground. Each side is bent in so many steps. */
  drape(corners: readonly Pair[], steps: number, line: Line): void {
    const path = new Path2D();
    let isDown = false;
    for (let step = 0; step <= corners.length * steps; step++) {
      const [side, share] = [Math.floor(step / steps), (step % steps) / steps];
      const [from, to] = [side, side + 1].map((at) => corners[at % corners.length]);
      const [x, z] = [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * share);
      const y = this.heightM(x, z);
      if (y !== undefined) this.camera.toScreenPx({ x, y, z }, 0, this.spot);
      const shows = y !== undefined && this.spot.z > 0;
      if (shows) path[isDown ? "lineTo" : "moveTo"](this.spot.x, this.spot.y);
      isDown = shows;
    }
    this.stroke(path, line);
  }

  /** Between two corners on the screen. */
  box([left, top]: Pair, [right, bottom]: Pair, line: Line): void {
    const path = new Path2D();
    path.rect(left, top, right - left, bottom - top);
    this.stroke(path, line);
  }

  /** One that would cover an earlier one is left out. */
  label(at: Vec3, aboveM: number, text: string, colour = "white"): void {
    const { paper, spot, labels } = this;
    if (!this.camera.toScreenPx(at, aboveM, spot)) return;
    const { heightPx, paddingPx, mostPx } = LABEL;
    Object.assign(paper, { font: FONT, textAlign: "center", textBaseline: "middle" });
    const widthPx = Math.min(paper.measureText(text).width, mostPx) + 2 * paddingPx;
    const [x, y] = [Math.round(spot.x), Math.round(spot.y)];
    const covers = (it: (typeof labels)[number]) =>
      Math.abs(it.x - x) < (it.widthPx + widthPx) / 2 && Math.abs(it.y - y) < heightPx;
    if (labels.some(covers)) return;
    labels.push({ x, y, widthPx });
    paper.beginPath();
    paper.roundRect(x - widthPx / 2, y - heightPx, widthPx, heightPx, heightPx / 2);
    paper.fillStyle = HALO;
    paper.fill();
    paper.fillStyle = colour;
    paper.fillText(text, x, y - heightPx / 2 + 0.5, mostPx);
  }

  private stroke(path: Path2D, { colour, widthPx = 1.5, isDashed }: Line): void {
    const { paper } = this;
    paper.setLineDash(isDashed ? [5, 5] : []);
    Object.assign(paper, { lineJoin: "round", strokeStyle: HALO, lineWidth: widthPx + 2 });
    paper.stroke(path);
    Object.assign(paper, { strokeStyle: colour, lineWidth: widthPx });
    paper.stroke(path);
  }
}
