// Everything that is built for one world's land, and the order in which a frame brings it up to date.
import type { EntityId, LandInfo, Terrain } from "@throng/client";
import { Scene, type Vector3 } from "three";
import type { Cue } from "../effects/cues.js";
import type { Quality } from "../quality.js";
import type { Spectacle } from "../world/spectacle.js";
import { Budget } from "./budget.js";
import { Camera } from "./camera.js";
import type { Actor } from "./crowd/actor.js";
import { Crowd } from "./crowd/crowd.js";
import { Hands } from "./crowd/hands.js";
import { findMuzzle } from "./crowd/parts.js";
import { Effects } from "./effects/effects.js";
import { EndlessLand } from "./land/endless/endless.js";
import { Grass } from "./land/grass.js";
import { Island } from "./land/island.js";
import type { Landscape } from "./land/landscape.js";
import { Objects } from "./land/objects/objects.js";
import { Models } from "./models/models.js";
import { Scenery } from "./scenery/scenery.js";
import { SceneryShadows } from "./scenery/shadows.js";
import type { Screen } from "./screen.js";
import { Shading } from "./shading.js";
import { Shadows } from "./shadows.js";
import { Solids } from "./shapes/solids.js";
import { setHour } from "./sky/daylight.js";
import { Sky } from "./sky/sky.js";
import { Previews } from "./staging/previews.js";
import { Rings } from "./staging/rings.js";
import type { Staging } from "./staging/staging.js";
import type { Vantage } from "./vantage.js";
import { lightLamps } from "./zones/lamps.js";

/** A camera that a wall has pushed this near would show the inside of the avatar's head. */
const INSIDE_AVATAR_M = 0.7;
/** Software pays for every solid however small it is, so there the small ones go sooner. */
const SOFTWARE_COARSENESS = 3;
const SIGHTS_MAGNIFY = 0.4;
/** At the camera, so that colours can be chosen at night. */
const FITTING_LAMP = { colour: "#ffffff", rangeM: 12, intensity: 0.5 };

export class Stage {
  readonly scene = new Scene();
  readonly camera: Camera;
  readonly hands = new Hands();
  readonly budget = new Budget();
  readonly landscape: Landscape;
  private readonly shading: Shading;
  private readonly models: Models;
  private readonly grass: Grass;
  private readonly objects: Objects;
  private readonly scenery: Scenery;
  private readonly sceneryShadows: SceneryShadows;
  private readonly shadows: Shadows;
  private readonly solids: Solids;
  private readonly crowd: Crowd;
  private readonly effects: Effects;
  private readonly sky: Sky;
  private readonly previews: Previews;
  private readonly rings: Rings;
  /** The player's own actor, while the camera looks out of its eyes. */
  private inhabited: Actor | undefined;

  constructor(
    private readonly ground: Terrain | LandInfo,
    private readonly screen: Screen,
    private readonly staging: Staging,
  ) {
    const { budget } = this;
    const shading = (this.shading = new Shading(isEndless(ground), !screen.staysSharp));
    const models = (this.models = new Models(shading, screen, budget));
    const landscape = (this.landscape = isEndless(ground)
      ? new EndlessLand(ground, shading, budget, screen, models)
      : new Island(ground, shading));
    this.camera = new Camera(landscape);
    this.grass = new Grass(landscape, shading, budget);
    this.objects = new Objects(shading, models, budget);
    this.scenery = new Scenery(landscape, models, budget);
    this.sceneryShadows = new SceneryShadows(landscape, shading, budget, screen);
    this.shadows = new Shadows(shading, screen);
    this.solids = new Solids(shading, this.camera.eyeM);
    this.crowd = new Crowd(shading, models, budget);
    this.effects = new Effects(shading, this.camera, (id, out) => this.findMuzzle(id, out));
    this.sky = new Sky(shading);
    this.previews = new Previews(landscape, models);
    this.rings = new Rings(landscape, shading);
    const { grass, objects, scenery, solids, crowd, previews } = this;
    for (const part of [landscape, grass, objects, scenery, solids, crowd, previews])
      this.scene.add(part.group);
    this.scene.add(this.effects.mesh, this.sky.mesh, this.rings.pieces.mesh, shading.primers);
  }

  get actors(): readonly Actor[] {
    return this.crowd.visible;
  }

  get isSubmerged(): boolean {
    const { eyeM } = this.camera;
    return eyeM.y < this.landscape.waterM || this.scenery.plan.isUnderWater(eyeM);
  }

  get isShown(): boolean {
    return this.landscape.isShownAt(this.camera.focusM);
  }

  /** One stage serves all endless land, whatever a reload makes of it. */
  isFor(ground: Terrain | LandInfo): boolean {
    return ground === this.ground || (isEndless(ground) && isEndless(this.ground));
  }

  update(
    client: Spectacle,
    vantage: Vantage,
    cues: readonly Cue[],
    quality: Quality,
    elapsedS: number,
  ) {
    const { camera, crowd, solids, scenery, objects, staging } = this;
    const { eyeM } = camera;
    const { gaze } = vantage;
    const hasModels = this.shading.isEndless || client.assets.listed.size > 0;
    this.shading.useShadowMaps(
      hasModels || quality.entitiesCastShadows ? quality.shadows.length : 0,
    );
    this.budget.spend();
    this.models.update(client.assets, elapsedS);
    crowd.track(client, scenery.plan, elapsedS);
    const own = client.avatar === undefined ? undefined : crowd.actors.get(client.avatar);
    const sights = 1 + (this.inhabited ? SIGHTS_MAGNIFY * this.hands.sighting : 0);
    camera.magnification = Math.max(sights, gaze.magnification);
    vantage.place(camera, own?.pose, elapsedS);
    const isInside = eyeM.distanceTo(camera.focusM) < INSIDE_AVATAR_M;
    this.inhabited = gaze.viewpoint === "eyes" ? own : undefined;
    if (own) own.posture.pitch = gaze.viewpoint === "shoulder" ? gaze.pitch : 0;
    crowd.disguise = own && staging.triedOn && { actor: own, appearance: staging.triedOn };

    scenery.update(client, eyeM);
    objects.update(client, eyeM);
    this.sceneryShadows.update(scenery.solids, eyeM, quality.stillShadowTexels);
    this.shading.update(camera, elapsedS);
    this.landscape.update(client, camera, quality, elapsedS);
    this.grass.update(camera, scenery.plan, quality.grassRadiusM);

    objects.draw(camera, quality);
    solids.clear(camera.radiansPerPx * (this.screen.staysSharp ? 1 : SOFTWARE_COARSENESS));
    scenery.draw(camera, solids);
    crowd.draw(camera, scenery.plan, solids, isInside ? own : undefined);
    if (this.inhabited) this.hands.draw(this.inhabited, gaze, camera, solids, elapsedS);
    this.previews.draw(client, staging.previews, eyeM, solids);
    this.rings.draw(staging.rings, eyeM);
    solids.upload();
    this.light();
    this.effects.draw(client, cues, crowd.actors.values(), elapsedS);
    this.shadows.draw(this.scene, [crowd.group, solids.group], camera, quality);
  }

  dispose(): void {
    const { landscape, grass, objects, scenery, solids, crowd, effects, sky } = this;
    for (const part of [landscape, grass, objects, scenery, solids, crowd, effects, sky])
      part.dispose();
    for (const part of [this.previews, this.rings]) part.dispose();
    for (const part of [this.sceneryShadows, this.shadows, this.models, this.shading])
      part.dispose();
  }

  private light(): void {
    const [{ uniforms }, { eyeM }] = [this.shading, this.camera];
    setHour(uniforms, this.staging.hour);
    const lists = [...this.scenery.lights, this.crowd.lights];
    const intensity = this.staging.triedOn ? FITTING_LAMP.intensity * uniforms.night.value : 0;
    if (intensity > 0) lists.push([{ ...FITTING_LAMP, intensity, at: eyeM.toArray() }]);
    lightLamps(uniforms, lists, eyeM);
  }

  private findMuzzle(id: EntityId, out: Vector3): boolean {
    const actor = this.crowd.actors.get(id);
    const inHand = actor === this.inhabited ? this.hands.grip : undefined;
    return actor !== undefined && findMuzzle(actor, out, inHand);
  }
}

function isEndless(ground: Terrain | LandInfo): ground is LandInfo {
  return "tileM" in ground;
}
