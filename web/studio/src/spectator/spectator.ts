// Drives the viewer's renderer with no player: the loop of frames, and what each is drawn from.
import type { EntityId, Pose, Vec3 } from "@throng/client";
import {
  type HeldLand,
  QUALITIES,
  rememberedQuality,
  Screen,
  type Sight,
  type Spectacle,
  View,
} from "@throng/viewer";
import type { Json } from "../api/values.js";
import { type Atlas, WORLD_ATLAS } from "./atlas.js";
import { Cast, nameOf } from "./cast.js";
import { eyesOf } from "./eyes.js";
import { Holdings } from "./holdings.js";
import { Orbit } from "./orbit.js";
import { Pen } from "./pen.js";
import { groundAt } from "./picking.js";
import { Steering } from "./steering.js";
import { Surroundings } from "./surroundings.js";

/** The camera is further from things than a player's is. */
const OBJECT_RANGE = 2;
/** No avatar waits on these frames, so each may spend this many of the viewer's budgets more. */
const EXTRA_BUDGETS = 3;
const LONGEST_STEP_S = 0.5;
const NAMES = { most: 60, aboveM: 0.25 };
const LOADING_POLL_MS = 100;

export class Spectator {
  readonly orbit: Orbit = new Orbit((x, z) => this.holdings.heightM(x, z));
  readonly holdings = new Holdings(this.orbit.focusM);
  readonly steering = new Steering(this.orbit);
  readonly cast = new Cast();
  readonly surroundings: Surroundings;
  /** What is drawn, if that is more than what is held. */
  land: HeldLand = this.holdings.land;
  /** The player out of whose eyes it looks. */
  inhabited: EntityId | undefined;
  sight: Sight | undefined;
  state: "loading" | "shown" | "no WebGL" = "loading";
  /** Why what is drawn may be out of date, by the part that failed. */
  readonly faults = new Map<string, unknown>();
  readonly beforeFrame = new Set<(elapsedS: number) => void>();
  readonly markers = new Set<(pen: Pen) => void>();
  /** Called when `state` or `faults` change. */
  onChange: (() => void) | undefined;
  private paper: CanvasRenderingContext2D | null = null;

  constructor(atlas: Atlas = WORLD_ATLAS) {
    this.surroundings = new Surroundings(this.holdings, atlas, (it) => this.report("land", it));
  }

  adopt(declared: { info: Json; scenery: Json }): void {
    this.holdings.adopt(declared).then(
      () => this.report("world"),
      (error) => this.report("world", error),
    );
  }

  /** With no error, the part works again. */
  report(part: string, error?: unknown): void {
    if (error === undefined && !this.faults.delete(part)) return;
    if (error !== undefined) this.faults.set(part, error);
    this.onChange?.();
  }

  /** Draws until the signal aborts, and then frees everything. `marks` lies over `canvas`. */
  async run(canvas: HTMLCanvasElement, marks: HTMLCanvasElement, signal: AbortSignal) {
    const draw = new URLSearchParams(location.search).get("draw");
    const screen = Screen.open(canvas, draw === "sharp");
    if (!screen) return this.become("no WebGL");
    const quality = QUALITIES[rememberedQuality() ?? (screen.staysSharp ? "medium" : "low")];
    const view = new View(screen, { ...quality, objectRange: quality.objectRange * OBJECT_RANGE });
    this.paper = marks.getContext("2d");
    this.steering.listen(marks, signal);
    // Loading does not wait for frames, which without a GPU are slow.
    const timer = setInterval(() => this.surroundings.update(this.orbit.focusM), LOADING_POLL_MS);
    try {
      for (let lastMs = performance.now(); !signal.aborted;) {
        const nowMs = performance.now();
        await this.drawFrame(view, Math.min(Math.max(nowMs - lastMs, 1) / 1000, LONGEST_STEP_S));
        lastMs = nowMs;
        await new Promise(requestAnimationFrame);
      }
    } catch (error) {
      this.report("drawing", error);
    } finally {
      clearInterval(timer);
      this.holdings.close();
      view.dispose();
      screen.renderer.dispose();
      screen.renderer.forceContextLoss();
    }
  }

  /** The ground under a pixel of the view, where a near tile has loaded. */
  groundAt([x, y]: readonly [number, number]): Vec3 | undefined {
    const { sight, paper, holdings } = this;
    if (!sight || !paper) return undefined;
    const { clientWidth, clientHeight } = paper.canvas;
    return groundAt(
      sight.camera,
      x / clientWidth,
      y / clientHeight,
      holdings.heightM.bind(holdings),
    );
  }

  /** Draws names and markers anew, which need not wait for a frame. */
  mark(): void {
    const { paper, sight, holdings } = this;
    if (!paper || !sight) return;
    const { canvas } = paper;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((px) =>
      Math.round(px * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    paper.reset();
    paper.scale(devicePixelRatio, devicePixelRatio);
    const pen = new Pen(paper, sight.camera, holdings.heightM.bind(holdings));
    for (const marker of this.markers) marker(pen);
    // Names show through walls, which a player's own view must not.
    if (this.inhabited !== undefined) return;
    const named = sight.actors.filter(({ entity }) => this.cast.members.get(entity.id)?.isPlayer);
    for (const { entity, pose, topM } of named.slice(0, NAMES.most)) {
      const member = this.cast.members.get(entity.id);
      if (member) pen.label(pose, topM + NAMES.aboveM, nameOf(member));
    }
  }

  private async drawFrame(view: View, elapsedS: number): Promise<void> {
    const { holdings, cast, inhabited } = this;
    this.steering.advance(elapsedS);
    for (const step of this.beforeFrame) step(elapsedS);
    holdings.work();
    const { world, info, assets } = holdings;
    if (!world || !info) return;
    const eyes = inhabited === undefined ? undefined : eyesOf(cast, inhabited, info.motor.heightM);
    const avatar = eyes && inhabited;
    const spectacle: Spectacle = {
      world,
      assets,
      avatar,
      land: this.land,
      entities: cast.entities(avatar),
      pose: (id, out) => copy(cast.stance(id), out),
    };
    for (let extra = 0; extra < EXTRA_BUDGETS; extra++) this.sight?.budget.spend();
    this.sight = await view.draw(spectacle, eyes ?? this.orbit, elapsedS);
    this.mark();
    const { x, z } = this.orbit.focusM;
    const hasGround = this.sight && (world.terrain || this.sight.landscape.hasGround(x, z));
    this.become(hasGround ? "shown" : "loading");
  }

  private become(state: Spectator["state"]): void {
    if (state === this.state) return;
    this.state = state;
    this.onChange?.();
  }
}

function copy(pose: Pose | undefined, out: Partial<Pose> = {}): Pose | undefined {
  return pose && Object.assign(out, { x: pose.x, y: pose.y, z: pose.z, yaw: pose.yaw });
}
