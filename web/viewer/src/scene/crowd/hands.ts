// In first person: what the player holds, and the arms that hold it, with sway and recoil.
import { MathUtils, Vector3 } from "three";
import { type Heading, turnBetween } from "../../controls/viewpoint.js";
import { colourOf } from "../../world/fields.js";
import type { Camera } from "../camera.js";
import { colourFrom, Solid, SURFACE, UP } from "../shapes/solid.js";
import type { Solids } from "../shapes/solids.js";
import type { Actor } from "./actor.js";
import { halfExtentM } from "./outfit.js";
import { Mount, solidOf } from "./parts.js";

/** From the eye, with +x to the left and +z ahead. */
const GRIP_M = new Vector3(-0.2, -0.26, 0.46);
/** While it aims, the top of what it holds is just under the crosshair. */
const SIGHTS = { belowM: 0.02, aheadM: 0.56, easingPerS: 16 };
/** Each arm runs from its hand to an elbow outside the frame. These are from the grip. */
const ARMS = [
  { handM: new Vector3(0, -0.04, 0), elbowM: new Vector3(-0.14, -0.24, -0.34) },
  { handM: new Vector3(0.012, -0.012, 0.27), elbowM: new Vector3(0.27, -0.3, -0.02) },
];
const GLOVE = "#34302c";
const SLEEVE = "#5d6650";
const SWAY = { easingPerS: 14, share: 0.25, most: 0.3 };
const RECOIL = { backM: 0.055, lift: 0.05, easingPerS: 13, most: 1.6 };
const STEP = { perM: 1.9, asideM: 0.009, downM: 0.007 };
/** A whole swing would leave the frame. */
const SWING_SHARE = 0.6;
const ACROSS = new Vector3(1, 0, 0);

export class Hands {
  readonly grip = new Mount();
  private readonly trailing: Heading = { yaw: 0, pitch: 0 };
  /** From 0 at the hip to 1 while the animation is `aim`. */
  sighting = 0;
  private recoil = 0;
  private stepPhase = 0;
  private readonly limb = new Solid();

  kick(): void {
    this.recoil = Math.min(this.recoil + 1, RECOIL.most);
  }

  draw(actor: Actor, gaze: Heading, camera: Camera, into: Solids, elapsedS: number): void {
    const held = actor.outfit.fittings.filter((each) => each.part.held && actor.wears(each));
    const topsM = held.map(({ part, middleM, turn }) => middleM.y + halfExtentM(part, turn).y);
    const sightsM = new Vector3(0, -Math.max(...topsM, 0) - SIGHTS.belowM, SIGHTS.aheadM);
    const isSighting = Number(actor.animation === "aim");
    this.sighting = MathUtils.damp(this.sighting, isSighting, SIGHTS.easingPerS, elapsedS);
    this.place(actor, sightsM.lerp(GRIP_M, 1 - this.sighting), gaze, camera, elapsedS);
    if (held.length === 0 || !actor.canHold) return;
    for (const fitting of held) into.addInHand(solidOf(actor, fitting, this.grip));

    const sleeve = colourOf(actor.entity, actor.outfit.look.colour) ?? SLEEVE;
    const reachM = Math.max(...held.map(({ middleM }) => middleM.z));
    for (const { handM, elbowM } of ARMS.filter((arm) => arm.handM.z <= Math.max(reachM, 0))) {
      const along = (share: number) => handM.clone().lerp(elbowM, share);
      into.addInHand(this.stretch("ball", along(-0.13), along(0.2), 0.078, GLOVE));
      into.addInHand(this.stretch("cylinder", along(0.1), along(0.25), 0.06, GLOVE));
      into.addInHand(this.stretch("cylinder", along(0.22), along(1.3), 0.078, sleeve));
    }
  }

  private place(
    { posture }: Actor,
    restM: Vector3,
    gaze: Heading,
    camera: Camera,
    elapsedS: number,
  ): void {
    const { trailing, grip } = this;
    const left = Math.exp(-SWAY.easingPerS * elapsedS);
    const lag = (turn: number) => MathUtils.clamp(turn * left, -SWAY.most, SWAY.most);
    const [yaw, pitch] = [
      lag(turnBetween(gaze.yaw, trailing.yaw)),
      lag(trailing.pitch - gaze.pitch),
    ];
    trailing.yaw = gaze.yaw + yaw;
    trailing.pitch = gaze.pitch + pitch;
    this.stepPhase += posture.speedMPerS * elapsedS * STEP.perM;
    const stepping =
      Math.min(posture.speedMPerS / 4, 1.5) * (1 - Math.max(posture.weights.flying, this.sighting));

    grip.originM.copy(camera.eyeM);
    grip.turn.setFromAxisAngle(UP, gaze.yaw + yaw * SWAY.share);
    grip.rotate(ACROSS, -gaze.pitch - pitch * SWAY.share);
    grip.move(
      restM.x + Math.sin(this.stepPhase) * STEP.asideM * stepping,
      restM.y + Math.cos(2 * this.stepPhase) * STEP.downM * stepping,
      restM.z - this.recoil * RECOIL.backM,
    );
    grip.rotate(ACROSS, -this.recoil * RECOIL.lift - posture.swing * SWING_SHARE);
    this.recoil *= Math.exp(-RECOIL.easingPerS * elapsedS);
  }

  private stretch(
    form: Solid["form"],
    from: Vector3,
    to: Vector3,
    widthM: number,
    colour: string,
  ): Solid {
    const { limb, grip } = this;
    limb.form = form;
    limb.surface = SURFACE.plain;
    limb.colour = colourFrom(colour);
    limb.sizeM.set(widthM, from.distanceTo(to), widthM);
    limb.middleM.lerpVectors(from, to, 0.5).applyQuaternion(grip.turn).add(grip.originM);
    limb.turn.setFromUnitVectors(UP, to.sub(from).normalize()).premultiply(grip.turn);
    return limb;
  }
}
