// Draws every entity in view: figures near and far, models, the parts of looks, and shadows.
import type { Entity, EntityId, Pose, ZoneLight } from "@throng/client";
import { CustomBlending, Group, PlaneGeometry, SrcColorFactor, ZeroFactor } from "three";
import { type Appearance, appearanceOf } from "../../world/appearance.js";
import { parentOf } from "../../world/entities.js";
import { colourOf } from "../../world/fields.js";
import type { Spectacle } from "../../world/spectacle.js";
import { type Budget, URGENCY } from "../budget.js";
import type { Camera } from "../camera.js";
import { Instances } from "../instances.js";
import type { Models } from "../models/models.js";
import type { Plan } from "../scenery/plan.js";
import { DRAW_ORDER, type Shading } from "../shading.js";
import { colourFrom } from "../shapes/solid.js";
import type { Solids } from "../shapes/solids.js";
import { Actor } from "./actor.js";
import { writeDress } from "./dress.js";
import figureSource from "./figure.glsl?raw";
import { detailedFigureModel, simpleFigureModel } from "./models.js";
import { Outfits } from "./outfits.js";
import { drawParts } from "./parts.js";
import shadowSource from "./shadow.glsl?raw";
import { Troupe } from "./troupe.js";

const DETAIL_RANGE_M = 40;
const MAX_DETAILED = 80;
const SHADOW_RANGE_M = 200;
/** Added to an actor's own bound, to take in its shadow. */
const SHADOW_REACH_M = 1.5;
/** So many newcomers are drawn in the frame that they come, as a shot must be. The rest queue. */
const ADMITTED_AT_ONCE = 16;
const FIGURE_ATTRIBUTES = ["turn", "legs", "arms", "trunk", "tint", "dress", "style"];

export class Crowd {
  readonly group = new Group();
  readonly actors = new Map<EntityId, Actor>();
  /** Those within the frame, nearest first. */
  visible: Actor[] = [];
  /** The lamps that actors carry, within the frame or not. */
  lights: ZoneLight[] = [];
  /** What one figure wears in place of its own appearance. */
  disguise: { actor: Actor; appearance: Appearance } | undefined;
  private readonly outfits = new Outfits();
  private readonly batches;
  private readonly troupe: Troupe;
  private isAdmitting = false;
  private readonly pose: Pose = { x: 0, y: 0, z: 0, yaw: 0 };
  private readonly traits = new Float32Array(FIGURE_ATTRIBUTES.length * 4);

  constructor(
    shading: Shading,
    models: Models,
    private readonly budget: Budget,
  ) {
    this.troupe = new Troupe(models, budget);
    const paint = shading.material(figureSource);
    const shade = shading.material(shadowSource, {
      blending: CustomBlending,
      blendSrc: ZeroFactor,
      blendDst: SrcColorFactor,
      depthWrite: false,
    });
    this.batches = {
      detailed: new Instances(detailedFigureModel(), paint, DRAW_ORDER.figures, FIGURE_ATTRIBUTES),
      simple: new Instances(simpleFigureModel(), paint, DRAW_ORDER.figures, FIGURE_ATTRIBUTES),
      shadows: new Instances(new PlaneGeometry(2, 2), shade, DRAW_ORDER.shadows, [
        "traits",
        "bulk",
      ]),
    };
    this.group.add(this.troupe.group, ...Object.values(this.batches).map((batch) => batch.mesh));
  }

  /** Moves every actor to where its entity is now. */
  track(client: Spectacle, plan: Plan, elapsedS: number): void {
    const { actors } = this;
    const vehicles: Actor[] = [];
    let [admitted, staying] = [0, 0];
    for (const entity of client.entities.values()) {
      let actor = actors.get(entity.id);
      if (!actor && admitted >= ADMITTED_AT_ONCE && entity.id !== client.avatar) continue;
      const isNew = actor === undefined;
      if (actor?.entity !== entity || !actor.dozes(elapsedS))
        actor = this.follow(client, entity, actor, plan, elapsedS) ?? actor;
      if (actor) staying += 1;
      if (actor && isNew) admitted += 1;
      if (actor?.outfit.prefab.body === "vehicle") vehicles.push(actor);
    }
    // An actor owns nothing on the GPU, so it is forgotten for less than it costs to follow.
    for (const id of staying < actors.size ? actors.keys() : []) {
      if (!client.entities.has(id)) actors.delete(id);
    }
    if (admitted >= ADMITTED_AT_ONCE && !this.isAdmitting) {
      this.isAdmitting = true;
      this.budget.add(URGENCY.zones, this.admit(client, plan, elapsedS));
    }
    for (const vehicle of vehicles) {
      const driver = parentOf(vehicle.entity);
      if (driver !== undefined) actors.get(driver)?.sitIn(vehicle);
    }
  }

  /** `unseen` is the actor that the camera is inside. */
  draw(camera: Camera, plan: Plan, solids: Solids, unseen: Actor | undefined): void {
    const { troupe } = this;
    this.visible = [];
    this.lights = [];
    troupe.clear();
    for (const actor of this.actors.values()) {
      actor.distanceM = camera.focusM.distanceTo(actor.pose);
      troupe.dress(actor);
      const { light } = actor.outfit.look;
      const { x, y, z } = actor.originM;
      if (light) this.lights.push({ ...light, at: [x, y + light.heightM, z] });
      const boundM = actor.outfit.boundM + SHADOW_REACH_M;
      if (actor === unseen || !camera.frames(actor.originM, 0, boundM)) continue;
      this.visible.push(actor);
    }
    this.visible.sort((a, b) => a.distanceM - b.distanceM);

    const batches = Object.values(this.batches);
    for (const batch of batches) batch.clear();
    for (const actor of this.visible) {
      if (actor.outfit.isFigure) this.addFigure(actor, camera);
      if (actor.outfit.model) troupe.add(actor, camera.eyeM);
      drawParts(actor, solids);
      if (actor.distanceM < SHADOW_RANGE_M) this.addShadow(actor, camera, plan);
    }
    for (const batch of batches) batch.upload();
    troupe.upload();
  }

  dispose(): void {
    for (const batch of Object.values(this.batches)) batch.dispose();
    this.troupe.dispose();
  }

  private *admit(client: Spectacle, plan: Plan, elapsedS: number) {
    let admitted = 0;
    for (const entity of client.entities.values()) {
      if (this.actors.has(entity.id)) continue;
      this.follow(client, entity, undefined, plan, elapsedS);
      if (++admitted % ADMITTED_AT_ONCE === 0) yield;
    }
    this.isAdmitting = false;
  }

  /** Makes the entity's actor if it has none. One that is nowhere gets none. */
  private follow(
    client: Spectacle,
    entity: Entity,
    actor: Actor | undefined,
    plan: Plan,
    elapsedS: number,
  ): Actor | undefined {
    const prefab = client.world?.prefabs.get(entity.prefab);
    const pose = prefab && client.pose(entity.id, this.pose);
    if (!pose) return undefined;
    const outfit = this.outfits.of(prefab, entity, client.assets);
    if (!actor) this.actors.set(entity.id, (actor = new Actor(entity, outfit, pose)));
    actor.entity = entity;
    actor.outfit = outfit;
    actor.moveTo(pose, plan, elapsedS);
    return actor;
  }

  private addFigure(actor: Actor, { eyeM }: Camera): void {
    const { traits } = this;
    const { detailed, simple } = this.batches;
    const { originM, posture } = actor;
    const tint = colourOf(actor.entity, actor.outfit.look.colour);
    posture.solve();
    actor.turn.toArray(traits, 0);
    traits.set(posture.angles, 4);
    if (tint !== undefined) colourFrom(tint).toArray(traits, 16);
    traits[19] = Number(tint !== undefined);
    const disguise = this.disguise?.actor === actor ? this.disguise.appearance : undefined;
    writeDress(disguise ?? appearanceOf(actor.entity), traits, 20);
    traits[26] = actor.outfit.figureScale;
    // One number carries both: the hue in whole degrees, and the variety as its fraction.
    const looks = Math.floor(actor.hue * 360) + actor.variety * 0.99;
    const isNear = actor.distanceM < DETAIL_RANGE_M && detailed.count < MAX_DETAILED;
    const [x, y, z] = [originM.x - eyeM.x, originM.y - eyeM.y, originM.z - eyeM.z];
    (isNear ? detailed : simple).add(x, y, z, looks, traits);
  }

  private addShadow(
    { pose, floorM, outfit, posture, topM }: Actor,
    { eyeM }: Camera,
    plan: Plan,
  ): void {
    const { driving, swimming, fallen } = posture.weights;
    const { isFigure, figureScale, footprintM } = outfit;
    const { x, z } = isFigure
      ? { x: 0.3 * figureScale, z: (0.3 + 0.55 * fallen) * figureScale }
      : footprintM;
    if (x === 0 || driving + swimming > 0.5) return;
    const slope = (dx: number, dz: number) => {
      const riseM = plan.floorM(pose.x + dx, floorM, pose.z + dz) - floorM;
      // More than this is the edge of a roof or a kerb, and no slope.
      return Math.abs(riseM) < 0.2 ? riseM * 5 : 0;
    };
    const traits = [slope(0.2, 0), slope(0, 0.2), 0, 0, x, topM, z, pose.yaw];
    this.batches.shadows.add(
      pose.x - eyeM.x,
      floorM - eyeM.y,
      pose.z - eyeM.z,
      pose.y - floorM,
      traits,
    );
  }
}
