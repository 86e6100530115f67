// Everything that is built for one terrain, and the order in which a frame brings it up to date.
import type { Client, EntityId, Terrain, Vec3, World } from "@throng/client";
import { Scene, type Vector3 } from "three";
import type { Gaze } from "../controls/gaze.js";
import { pivotOf } from "../controls/viewpoint.js";
import type { Cue } from "../effects/cues.js";
import { clearM } from "../world/entities.js";
import { Budget } from "./budget.js";
import { Camera } from "./camera.js";
import type { Actor } from "./crowd/actor.js";
import { Crowd } from "./crowd/crowd.js";
import { Hands } from "./crowd/hands.js";
import { findMuzzle } from "./crowd/parts.js";
import { Effects } from "./effects/effects.js";
import { Grass } from "./land/grass.js";
import { Ground } from "./land/ground.js";
import { Relief } from "./land/relief.js";
import { Scenery } from "./scenery/scenery.js";
import { SceneryShadows } from "./scenery/shadows.js";
import type { Screen } from "./screen.js";
import { Shading } from "./shading.js";
import { Solids } from "./shapes/solids.js";
import { Sky } from "./sky/sky.js";

/** A camera that a wall has pushed this near would show the inside of the avatar's head. */
const INSIDE_AVATAR_M = 0.7;
/** Software pays for every solid however small it is, so there the small ones go sooner. */
const SOFTWARE_COARSENESS = 3;
const SIGHTS_MAGNIFY = 0.4;

export class Stage {
  readonly scene = new Scene();
  readonly terrain: Terrain;
  readonly camera: Camera;
  readonly hands = new Hands();
  private readonly budget = new Budget();
  private readonly shading: Shading;
  private readonly ground: Ground;
  private readonly grass: Grass;
  private readonly shadows: SceneryShadows;
  private readonly solids: Solids;
  private readonly crowd: Crowd;
  private readonly effects: Effects;
  private readonly sky: Sky;
  private scenery: Scenery;
  /** The player's own actor, while the camera looks out of its eyes. */
  private inhabited: Actor | undefined;

  constructor(
    private world: World,
    private readonly screen: Screen,
  ) {
    const relief = new Relief((this.terrain = world.terrain));
    const shading = (this.shading = new Shading(relief));
    this.camera = new Camera(relief);
    this.ground = new Ground(relief, shading);
    this.grass = new Grass(world.terrain, shading);
    this.scenery = new Scenery(world);
    this.shadows = new SceneryShadows(world.terrain, shading);
    this.solids = new Solids(shading, this.camera.eyeM);
    this.crowd = new Crowd(shading);
    this.effects = new Effects(shading, this.camera, (id, out) => this.findMuzzle(id, out));
    this.sky = new Sky(shading);
    this.scene.add(this.ground.group, this.grass.mesh, this.solids.group, this.crowd.group);
    this.scene.add(this.effects.mesh, this.sky.mesh);
  }

  get actors(): readonly Actor[] {
    return this.crowd.visible;
  }

  get isSubmerged(): boolean {
    return this.scenery.plan.isUnderWater(this.camera.eyeM);
  }

  update(client: Client, gaze: Gaze, cues: readonly Cue[], elapsedS: number): void {
    if (client.world && client.world !== this.world) {
      this.world = client.world;
      this.scenery = new Scenery(client.world);
    }
    this.budget.spend();
    const { camera, crowd, solids, scenery } = this;
    crowd.track(client, scenery.plan, elapsedS);
    const own = client.avatar === undefined ? undefined : crowd.actors.get(client.avatar);
    this.moveCamera(client, own, gaze, elapsedS);
    const isInside = camera.eyeM.distanceTo(camera.focusM) < INSIDE_AVATAR_M;
    this.inhabited = gaze.viewpoint === "eyes" ? own : undefined;
    if (own) own.posture.pitch = gaze.viewpoint === "shoulder" ? gaze.pitch : 0;

    this.shadows.update(scenery.solids, camera.eyeM, this.screen);
    this.shading.update(camera.eyeM, elapsedS);
    this.ground.update(camera.eyeM);
    this.grass.update(camera, scenery.plan);
    solids.clear(camera.radiansPerPx * (this.screen.staysSharp ? 1 : SOFTWARE_COARSENESS));
    scenery.draw(camera, solids);
    crowd.draw(camera, scenery.plan, solids, isInside ? own : undefined);
    if (this.inhabited) this.hands.draw(this.inhabited, gaze, camera, solids, elapsedS);
    solids.upload();
    this.effects.draw(client, cues, crowd.actors.values(), elapsedS);
  }

  dispose(): void {
    const { ground, grass, shadows, solids, crowd, effects, sky, shading } = this;
    for (const part of [ground, grass, shadows, solids, crowd, effects, sky, shading])
      part.dispose();
  }

  private moveCamera(client: Client, own: Actor | undefined, gaze: Gaze, elapsedS: number): void {
    const clearance = (from: Vec3, to: Vec3) => clearM(client, from, to);
    const sights = 1 + (this.inhabited ? SIGHTS_MAGNIFY * this.hands.sighting : 0);
    this.camera.magnification = Math.max(sights, gaze.magnification);
    if (gaze.viewpoint === "orbit") return this.camera.orbit(own?.pose, gaze, clearance, elapsedS);
    const [poseNow, pivotM] = [own && client.pose(own.entity.id), pivotOf(client, gaze.yaw)];
    // The avatar has moved on since it was placed, and would shake against a camera that had too.
    if (own && poseNow) pivotM?.sub(poseNow).add(own.pose);
    this.camera.sight(pivotM ?? this.camera.focusM, gaze, clearance, elapsedS);
  }

  private findMuzzle(id: EntityId, out: Vector3): boolean {
    const actor = this.crowd.actors.get(id);
    const inHand = actor === this.inhabited ? this.hands.grip : undefined;
    return actor !== undefined && findMuzzle(actor, out, inHand);
  }
}
