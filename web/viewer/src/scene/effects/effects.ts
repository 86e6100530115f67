// Draws beams, bursts and trails. Each starts in the frame after its cue, however slow that is.
import type { EntityId } from "@throng/client";
import { type Mesh, Vector3 } from "three";
import { type Cue, follow } from "../../effects/cues.js";
import type { Spectacle } from "../../world/spectacle.js";
import type { Camera } from "../camera.js";
import type { Actor } from "../crowd/actor.js";
import type { Shading } from "../shading.js";
import { colourFrom } from "../shapes/solid.js";
import { Particles } from "./particles.js";
import { SPRITE, Sprites } from "./sprites.js";

const BEAM = { colour: "#ffe2a0", widthM: 0.04, seconds: 0.12, flashM: 0.16, flashS: 0.05 };
const BURST = { colour: "#ffa03c", sizeM: 1 };
/** A burst's size over its distance, under which it would cover a few pixels at most. */
const LEAST_APPARENT_SIZE = 0.004;
const TRAIL_RANGE_M = 250;

/** Finds the far end of what an entity holds, and says whether it holds anything. */
export type MuzzleFinder = (entity: EntityId, out: Vector3) => boolean;

export class Effects {
  private readonly sprites: Sprites;
  private readonly particles = new Particles();
  private beams: { cue: Cue; ageS: number }[] = [];

  constructor(
    shading: Shading,
    private readonly camera: Camera,
    private readonly findMuzzle: MuzzleFinder,
  ) {
    this.sprites = new Sprites(shading, camera);
  }

  get mesh(): Mesh {
    return this.sprites.mesh;
  }

  draw(client: Spectacle, cues: readonly Cue[], actors: Iterable<Actor>, elapsedS: number): void {
    const { sprites, particles, camera } = this;
    particles.advance(elapsedS);
    this.beams = this.beams.filter(
      (beam) => (beam.ageS += elapsedS) < (beam.cue.effect.seconds ?? BEAM.seconds),
    );
    for (const cue of cues) this.start(cue);
    for (const { outfit, originM, movedM } of actors) {
      const { trail } = outfit.look;
      if (trail === undefined || originM.distanceTo(camera.eyeM) > TRAIL_RANGE_M) continue;
      particles.trail(
        originM.clone().setY(originM.y + outfit.heightM / 2),
        movedM,
        colourFrom(trail),
      );
    }

    sprites.clear();
    particles.draw(camera, sprites);
    for (const { cue, ageS } of this.beams) this.drawBeam(client, cue, ageS);
    sprites.upload();
  }

  dispose(): void {
    this.sprites.dispose();
  }

  private start(cue: Cue): void {
    const { kind, colour = BURST.colour, sizeM = BURST.sizeM, seconds } = cue.effect;
    if (kind === "beam") this.beams.push({ cue, ageS: 0 });
    if (kind === "burst" && sizeM / cue.to.atM.distanceTo(this.camera.eyeM) > LEAST_APPARENT_SIZE) {
      this.particles.burst(cue.to.atM, colourFrom(colour), sizeM, seconds);
    }
  }

  private drawBeam(client: Spectacle, { effect, from, to }: Cue, ageS: number): void {
    const { colour = BEAM.colour, sizeM = BEAM.widthM, seconds = BEAM.seconds } = effect;
    const isHeld = from.entity !== undefined && this.findMuzzle(from.entity, from.atM);
    if (!isHeld) follow(client, from);
    if (to !== from) follow(client, to);
    const beam = {
      kind: SPRITE.beam,
      atM: from.atM,
      alongM: new Vector3().subVectors(to.atM, from.atM),
      radiusM: sizeM / 2,
      colour: colourFrom(colour),
      opacity: 1 - ageS / seconds,
      seed: 0,
    };
    this.sprites.add(beam);
    if (isHeld && ageS < BEAM.flashS) {
      this.sprites.add({ ...beam, kind: SPRITE.glow, radiusM: BEAM.flashM, opacity: 1 });
    }
  }
}
