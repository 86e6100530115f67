// Draws a frame. The camera stays at the origin and the world is placed about it in f64 first,
// so no f32 ever holds a world position.
import type { Cue, Cues } from "../effects/cues.js";
import type { Quality } from "../quality.js";
import type { Spectacle } from "../world/spectacle.js";
import type { Budget } from "./budget.js";
import type { Camera } from "./camera.js";
import type { Actor } from "./crowd/actor.js";
import type { Landscape } from "./land/landscape.js";
import type { Screen } from "./screen.js";
import { Stage } from "./stage.js";
import { Staging } from "./staging/staging.js";
import type { Vantage } from "./vantage.js";

/** Cues wait for a frame, which can be long in coming, and never comes while the tab is hidden. */
const WAITING = { most: 256, staleMs: 500 };

/** What the last frame showed. */
export interface Sight {
  readonly camera: Camera;
  readonly actors: readonly Actor[];
  readonly isSubmerged: boolean;
  /** Whether the ground under the avatar is drawn. */
  readonly isShown: boolean;
  readonly landscape: Landscape;
  readonly budget: Budget;
}

export class View {
  private stage: Stage | undefined;
  private readonly waiting: { cue: Cue; atMs: number }[] = [];

  constructor(
    private readonly screen: Screen,
    public quality: Quality,
    private readonly staging = new Staging(),
  ) {}

  /** Shows the world's effects from now on. */
  follow(cues: Cues): void {
    cues.onShot = () => this.stage?.hands.kick();
    cues.onCue.push((cue) => {
      if (cue.effect.kind !== "beam" && cue.effect.kind !== "burst") return;
      if (this.waiting.push({ cue, atMs: performance.now() }) > WAITING.most) this.waiting.shift();
    });
  }

  /** Resolves when the frame is on the screen, or with nothing while there is no world. */
  async draw(client: Spectacle, vantage: Vantage, elapsedS: number): Promise<Sight | undefined> {
    const ground = client.world?.terrain ?? client.land.info;
    if (ground && !this.stage?.isFor(ground)) {
      this.stage?.dispose();
      this.stage = new Stage(ground, this.screen, this.staging);
    }
    const { stage, screen, quality } = this;
    const { clientWidth, clientHeight } = screen.canvas;
    if (!stage || clientWidth === 0 || clientHeight === 0) return undefined;
    const fresh = this.waiting
      .splice(0)
      .filter(({ atMs }) => performance.now() - atMs < WAITING.staleMs);
    screen.maxRatio = quality.maxPixelRatio;
    stage.camera.resize(clientWidth, clientHeight, screen.ratio);
    stage.update(
      client,
      vantage,
      fresh.map(({ cue }) => cue),
      quality,
      elapsedS,
    );
    await screen.show(stage.scene, stage.camera.lens, () => stage.budget.spend());
    return stage;
  }

  dispose(): void {
    this.stage?.dispose();
    this.stage = undefined;
  }
}
