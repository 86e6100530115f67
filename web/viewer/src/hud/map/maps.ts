// The minimap, and the large map that it opens. Both have north, which is -z, at the top.
import type { Client, Vec3 } from "@throng/client";
import type { Keys } from "../../controls/keys.js";
import { drawGoals } from "../../quests/mapping.js";
import type { Sight } from "../../scene/view.js";
import { prefabOf } from "../../world/entities.js";
import type { Help } from "../help.js";
import { find } from "../page.js";
import { Chart } from "./chart.js";
import { drawStreaming } from "./streaming.js";

const SMALL = { spanM: 300, chartPx: 160, everyMs: 45, isRound: true };
const LARGE = { spanTiles: 10, chartPx: 320, everyMs: 200, isRound: false };
const MAX_DOTS = 200;

export class Maps {
  private readonly button = find("minimap", HTMLButtonElement);
  private readonly panel = find("map", HTMLElement);
  private readonly small = new Face("minimap-picture", SMALL);
  private readonly large = new Face("map-picture", LARGE);

  constructor(keys: Keys, help: Help) {
    const toggle = () => (this.panel.hidden = !this.panel.hidden);
    this.button.addEventListener("click", ({ detail }) => {
      toggle();
      // After a click the keys go back to the avatar; a click made with the keyboard has no count.
      if (detail > 0) this.button.blur();
    });
    keys.listen((code, down) => {
      if (code === "Escape") this.panel.hidden = true;
      if (code !== "KeyN" || !down || !help.isFree("N")) return false;
      toggle();
      return true;
    });
  }

  draw(client: Client, sight: Sight, yaw: number): void {
    const { land, world } = client;
    const { sideM } = sight.landscape;
    // A bounded world's own HUD may have been laid out with no room for it.
    const isUnwanted = !land.info && world?.viewer.module !== undefined;
    if (this.button.hidden !== isUnwanted) this.button.hidden = isUnwanted;
    if (!isUnwanted) {
      this.small.draw(
        client,
        sight,
        Math.min(SMALL.spanM, sideM * 2),
        yaw,
        (pen, middleM, pixelM) => drawPlayers(pen, client, middleM, pixelM),
      );
    }
    if (this.panel.hidden) return;
    const spanM = land.info ? land.info.tileM * LARGE.spanTiles : sideM * 2;
    this.large.draw(client, sight, spanM, yaw, (pen, middleM, pixelM) =>
      drawStreaming(pen, land, middleM, pixelM),
    );
  }
}

/** The pen's units are metres from `middleM`, of which a pixel spans `pixelM`. */
type Marks = (pen: CanvasRenderingContext2D, middleM: Vec3, pixelM: number) => void;

class Face {
  private readonly canvas: HTMLCanvasElement;
  private readonly chart: Chart;
  private readonly sidePx: number;
  private readonly everyMs: number;
  private readonly isRound: boolean;
  private drawnAtMs = -Infinity;

  constructor(id: string, { chartPx, everyMs, isRound }: Omit<typeof SMALL, "spanM">) {
    this.canvas = find(id, HTMLCanvasElement);
    this.sidePx = this.canvas.width;
    this.canvas.width = this.canvas.height = this.sidePx * Math.min(Math.ceil(devicePixelRatio), 2);
    this.chart = new Chart(chartPx);
    this.everyMs = everyMs;
    this.isRound = isRound;
  }

  draw(client: Client, sight: Sight, spanM: number, yaw: number, marks: Marks): void {
    const { canvas, chart, sidePx } = this;
    const { focusM } = sight.camera;
    const pen = canvas.getContext("2d");
    if (!pen || performance.now() - this.drawnAtMs < this.everyMs) return;
    this.drawnAtMs = performance.now();
    const { width } = canvas;
    const pixelM = spanM / sidePx;
    chart.update(client, sight, spanM);
    pen.resetTransform();
    pen.clearRect(0, 0, width, width);
    pen.setTransform(width / spanM, 0, 0, width / spanM, width / 2, width / 2);
    chart.draw(pen, focusM);
    marks(pen, focusM, pixelM);
    pen.scale(pixelM, pixelM);
    drawGoals(pen, client, { middleM: focusM, pixelM, sidePx, isRound: this.isRound });
    pen.rotate(-yaw);
    drawArrow(pen);
  }
}

function drawPlayers(pen: CanvasRenderingContext2D, client: Client, middleM: Vec3, pixelM: number) {
  const pose = { x: 0, y: 0, z: 0, yaw: 0 };
  let dots = 0;
  pen.fillStyle = "#ffffff";
  for (const entity of client.entities.values()) {
    if (entity.id === client.avatar || prefabOf(client, entity)?.body !== "avatar") continue;
    if (!client.pose(entity.id, pose)) continue;
    const [x, z] = [pose.x - middleM.x, pose.z - middleM.z];
    pen.fillRect(x - 1.5 * pixelM, z - 1.5 * pixelM, 3 * pixelM, 3 * pixelM);
    if (++dots === MAX_DOTS) return;
  }
}

function drawArrow(pen: CanvasRenderingContext2D): void {
  const arrow = new Path2D("M0 7L-5 -5L0 -2L5 -5Z");
  Object.assign(pen, { fillStyle: "#ffd166", strokeStyle: "#16222f", lineJoin: "round" });
  pen.lineWidth = 2;
  pen.stroke(arrow);
  pen.fill(arrow);
}
