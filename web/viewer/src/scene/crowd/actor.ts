// One entity as it is drawn: where it stands, how it is turned and, for a figure or a model, its posture.
import type { Entity, Pose } from "@throng/client";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { turnBetween } from "../../controls/viewpoint.js";
import { stanceOf, walks } from "../../world/entities.js";
import { fieldOf, holds } from "../../world/fields.js";
import { Animator, type Gait, gaitOf, rateOf } from "../models/clips.js";
import type { Model } from "../models/model.js";
import type { Plan } from "../scenery/plan.js";
import { colliderSize } from "../shapes/forms.js";
import { UP } from "../shapes/solid.js";
import { hueOf, varietyOf } from "./looks.js";
import type { Fitting, Outfit } from "./outfit.js";
import { Posture } from "./posture.js";

const TAU = 2 * Math.PI;
const EASING_PER_S = 12;
const TILT_EASING_PER_S = 20;
/** Anything faster is a teleport or a correction, which must not whirl the legs. */
const MAX_SPEED_M_PER_S = 9;
const AIRBORNE_ABOVE_M = 0.2;
/** One that has kept its height this long stands on something, if only on another entity. */
const LANDED_AFTER_S = 0.15;
/** On a model, whose shape the plan lacks, a steeper rise over run is a jump or a fall. */
const STEEPEST_WALK = 0.8;
/** Ground and zones can come after the entities that stand on them. */
const FLOOR_TRUSTED_S = 0.5;
/** Most of a big region is fixtures, and asking where each is in every frame would take most of it. */
const DOZE_S = 0.15;
const SPIN_PER_S = 2.4;
const BOB = { heightM: 0.12, perS: 2.6 };
const CHEST_M = 1.1;
const LYING_ABOVE_M = 0.16;
const SETTLED_TURN = 0.001;
const UPRIGHT_BELOW = 0.001;
const MAX_VEHICLE_TILT = 0.6;

const [euler, rotation, offset] = [new Euler(), new Quaternion(), new Vector3()];

export class Actor {
  readonly pose: Pose;
  /** Its look is drawn turned by `turn` about `originM`. */
  readonly originM = new Vector3();
  readonly turn = new Quaternion();
  readonly posture: Posture;
  /** Where its model is in its clips. */
  readonly animator: Animator;
  readonly hue: number;
  readonly variety: number;
  /** How far it moved in the last frame. */
  readonly movedM = new Vector3();
  floorM = 0;
  /** From the camera's focus. */
  distanceM = 0;
  private readonly attitude = new Quaternion();
  private ageS = 0;
  private levelS = LANDED_AFTER_S;
  private floorAgeS = 0;
  private dozedS: number;
  private isTurning = false;
  private gait: Gait = "idle";

  constructor(
    public entity: Entity,
    public outfit: Outfit,
    pose: Pose,
  ) {
    this.pose = { ...pose };
    this.hue = hueOf(entity.id);
    this.variety = varietyOf(entity.id);
    this.posture = new Posture(this.variety * TAU);
    this.dozedS = this.variety * DOZE_S;
    this.animator = new Animator(this.variety);
    this.attitude.setFromAxisAngle(UP, pose.yaw);
  }

  /** How high it reaches now. */
  get topM(): number {
    const { crouching, fallen } = this.posture.weights;
    const { heightM, isFigure, figureScale } = this.outfit;
    return isFigure ? heightM - (0.5 * crouching + 1.3 * fallen) * figureScale : heightM;
  }

  /** Whether a figure's hands are free for its held parts. */
  get canHold(): boolean {
    return /^(standing|crouching)$/.test(stanceOf(this.entity)) && this.animation !== "fallen";
  }

  wears({ part }: Fitting): boolean {
    return part.when === undefined || holds(this.entity, part.when);
  }

  /** Whether it is a fixture at rest, which need not be moved in this frame. */
  dozes(elapsedS: number): boolean {
    const { prefab, look, isFigure, model } = this.outfit;
    const isAnimated = isFigure || look.animation !== undefined || model?.rig !== undefined;
    if (prefab.body !== "static" || isAnimated || this.movedM.lengthSq() > 0) return false;
    if (this.isTurning || this.entity.components.Attachment) return false;
    if ((this.dozedS += elapsedS) < DOZE_S) return true;
    this.floorAgeS += DOZE_S;
    this.dozedS %= DOZE_S;
    return false;
  }

  moveTo(next: Pose, plan: Plan, elapsedS: number): void {
    const { pose } = this;
    // The first frame shows it as it is, with nothing to ease from.
    const eased = (perS: number) => (this.ageS > 0 ? 1 - Math.exp(-perS * elapsedS) : 1);
    this.movedM.subVectors(next, pose);
    const turnLeft = turnBetween(pose.yaw, next.yaw);
    this.isTurning = Math.abs(turnLeft) > SETTLED_TURN;
    // Keys turn an avatar at once; its body takes a moment to follow.
    pose.yaw += turnLeft * eased(EASING_PER_S);
    pose.x = next.x;
    pose.y = next.y;
    pose.z = next.z;
    this.findFloor(plan, elapsedS);
    this.originM.copy(pose);
    this.orient(plan, eased(TILT_EASING_PER_S));
    this.animate(eased(EASING_PER_S), elapsedS);
    this.ageS += elapsedS;
  }

  sitIn(vehicle: Actor): void {
    Object.assign(this.pose, vehicle.pose);
    this.turn.copy(vehicle.turn);
    this.originM.fromArray(vehicle.outfit.prefab.seat ?? [0, 0, 0]);
    this.originM.applyQuaternion(vehicle.turn).add(vehicle.originM);
  }

  get animation(): unknown {
    const { animation } = this.outfit.look;
    return animation?.includes(".") ? fieldOf(this.entity, animation) : animation;
  }

  private findFloor(plan: Plan, elapsedS: number): void {
    const { pose, movedM } = this;
    const isDue = (this.floorAgeS += elapsedS) > FLOOR_TRUSTED_S * (1 + this.variety);
    if (this.ageS > 0 && movedM.lengthSq() === 0 && !isDue) return;
    const stood = this.ageS === 0 || pose.y - movedM.y - this.floorM < AIRBORNE_ABOVE_M;
    this.floorAgeS = 0;
    this.floorM = plan.floorM(pose.x, pose.y, pose.z);
    if (!walks(this.outfit.prefab) || pose.y <= this.floorM) return;
    const isWalk = stood && Math.abs(movedM.y) <= STEEPEST_WALK * Math.hypot(movedM.x, movedM.z);
    if ((isWalk || this.levelS >= LANDED_AFTER_S) && plan.isAmongModels(pose.x, pose.z))
      this.floorM = pose.y;
  }

  private orient(plan: Plan, easing: number): void {
    const { attitude, movedM, turn } = this;
    const { body, collider } = this.outfit.prefab;
    const tilt = this.entity.components.Tilt;
    if (tilt) {
      rotation.set(Number(tilt.x), Number(tilt.y), Number(tilt.z), Number(tilt.w)).normalize();
      const heightM = collider ? colliderSize(collider)[1] : 0;
      turn.identity();
      this.tip(attitude.slerp(rotation, easing), heightM / 2);
    } else if (body === "projectile") {
      const { x, y, z } = movedM;
      euler.set(-Math.atan2(y, Math.hypot(x, z)), Math.atan2(x, z), 0, "YXZ");
      turn.copy(movedM.lengthSq() > 0 ? attitude.setFromEuler(euler) : attitude);
    } else if (body === "vehicle") {
      turn.copy(attitude.slerp(this.onSlope(plan), easing));
    } else {
      turn.setFromAxisAngle(UP, this.pose.yaw);
    }
  }

  /** The turn that sets a vehicle's wheels on the floor. */
  private onSlope(plan: Plan): Quaternion {
    const { x, y, z, yaw } = this.pose;
    const riseTowards = (way: number) => {
      const [dx, dz] = [Math.sin(yaw + way), Math.cos(yaw + way)];
      const riseM = plan.floorM(x + dx, y + 0.3, z + dz) - plan.floorM(x - dx, y + 0.3, z - dz);
      return MathUtils.clamp(Math.atan2(riseM, 2), -MAX_VEHICLE_TILT, MAX_VEHICLE_TILT);
    };
    const grounded = Number(y - this.floorM < 1);
    euler.set(-riseTowards(0) * grounded, yaw, riseTowards(Math.PI / 2) * grounded, "YXZ");
    return rotation.setFromEuler(euler);
  }

  private animate(easing: number, elapsedS: number): void {
    const { animation, posture, outfit } = this;
    const timeS = this.ageS + this.variety * TAU;
    if (animation === "spin") this.turn.multiply(rotation.setFromAxisAngle(UP, timeS * SPIN_PER_S));
    if (animation === "bob") this.originM.y += BOB.heightM * (1 + Math.sin(timeS * BOB.perS));
    if (outfit.isFigure) {
      this.moveLimbs(this.takePace(easing, elapsedS), easing, elapsedS);
      this.tip(rotation.setFromEuler(euler.set(posture.dive, 0, 0)), CHEST_M * outfit.figureScale);
    } else {
      const { model } = outfit;
      if (model?.rig) this.playClip(model, this.takePace(easing, elapsedS), elapsedS);
      const topples = animation === "fallen" && !model?.repertoire.of("fallen");
      if (topples || posture.weights.fallen > UPRIGHT_BELOW)
        posture.advance(topples ? "fallen" : "standing", "free", easing, elapsedS);
    }
    const { fallen } = posture.weights;
    if (fallen > UPRIGHT_BELOW) {
      const middleM = outfit.heightM / 2;
      const { x, z } = outfit.footprintM;
      // A beast falls on its side.
      const rolls = outfit.model !== undefined && z > 2 * x;
      const restM = outfit.isFigure ? LYING_ABOVE_M * outfit.figureScale : rolls ? x : z;
      const angle = (-fallen * Math.PI) / 2;
      this.tip(rotation.setFromEuler(euler.set(rolls ? 0 : angle, 0, rolls ? angle : 0)), middleM);
      this.originM.y -= (middleM - restM) * fallen;
    }
  }

  /** Follows how fast it goes and which way, and returns its stance. */
  private takePace(easing: number, elapsedS: number): string {
    const { posture, movedM, pose, animation } = this;
    const stance = animation === "fallen" ? "fallen" : stanceOf(this.entity);
    const goneM = stance === "climbing" ? movedM.length() : Math.hypot(movedM.x, movedM.z);
    // Short legs take more steps.
    const paceMPerS = Math.min(goneM / elapsedS / this.outfit.figureScale, MAX_SPEED_M_PER_S);
    posture.speedMPerS += (paceMPerS - posture.speedMPerS) * easing;
    if (goneM > 0) {
      const drift = Math.atan2(movedM.x, movedM.z) - pose.yaw;
      posture.drift = turnBetween(0, posture.drift + turnBetween(posture.drift, drift) * easing);
    }
    this.levelS = Math.abs(movedM.y) < 0.1 * elapsedS ? this.levelS + elapsedS : 0;
    const isAirborne = pose.y - this.floorM > AIRBORNE_ABOVE_M && this.levelS < LANDED_AFTER_S;
    return stance === "standing" && isAirborne ? "flying" : stance;
  }

  private moveLimbs(stance: string, easing: number, elapsedS: number): void {
    const { posture, animation } = this;
    const holdsPart = this.outfit.fittings.some((each) => each.part.held && this.wears(each));
    const resting = holdsPart || animation === "aim" ? "aiming" : "free";
    const hold = animation === "swing" ? "swinging" : resting;
    posture.advance(stance, this.canHold ? hold : "free", easing, elapsedS);
  }

  private playClip({ repertoire }: Model, stance: string, elapsedS: number): void {
    const { animation } = this;
    const { speedMPerS } = this.posture;
    this.gait = gaitOf(stance, speedMPerS, this.gait);
    const named = typeof animation === "string" ? repertoire.named(animation) : undefined;
    const play = named ?? repertoire.of(this.gait);
    this.animator.advance(repertoire, play, rateOf(play, speedMPerS), elapsedS);
  }

  /** Turns it further, about a point on its own upright axis. */
  private tip(by: Quaternion, aboutM: number): void {
    this.originM.add(offset.set(0, aboutM, 0).applyQuaternion(this.turn));
    this.originM.sub(offset.set(0, aboutM, 0).applyQuaternion(this.turn.multiply(by)));
  }
}
