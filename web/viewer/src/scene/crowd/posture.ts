// The angles of a figure's joints, worked out from what it is doing and how it moves.
import { MathUtils } from "three";

const TAU = 2 * Math.PI;

/**
 * Where each angle is in a posture, which figure.glsl reads as three vectors. A limb has two: its
 * swing forwards, and the bend of its knee or elbow. The right limb comes before the left.
 */
export const JOINT = { legs: 0, arms: 4, lean: 8, dropM: 9, twist: 10, grip: 11 };
const ANGLES = 12;
export const HIP_M = 0.86;
export const SHOULDER_M = 1.33;
/** From the soles of a sitting figure, were it standing, to what it sits on. */
const SEAT_M = 0.76;

/** A working swing lifts slowly, comes down fast, and rests. Angles are as of an aim. */
const SWING = { periodS: 0.9, liftedAt: 0.58, struckAt: 0.78, high: 1.45, low: -0.45, lean: 0.3 };

const STANCES = [
  "crouching",
  "swimming",
  "climbing",
  "driving",
  "fallen",
  "flying",
  "aiming",
  "swinging",
] as const;
export type Weights = Record<(typeof STANCES)[number], number>;

export type Hold = "free" | "aiming" | "swinging";

export class Posture {
  readonly angles = new Float32Array(ANGLES);
  /** How far it is into each stance, from 0 to 1. */
  readonly weights = Object.fromEntries(STANCES.map((stance) => [stance, 0])) as Weights;
  speedMPerS = 0;
  /** The way that it moves, from the way that it faces. */
  drift = 0;
  /** Of its aim. */
  pitch = 0;
  /** How far it is through a swing, from 0 to 1. */
  private stroke = 0;

  /** `phase` is where it is in its cycle of two steps, in radians. */
  constructor(private phase: number) {}

  advance(stance: string, hands: Hold, easing: number, elapsedS: number): void {
    const { weights } = this;
    for (const each of STANCES) {
      const isOn = each === stance || each === hands || (each === "aiming" && hands !== "free");
      weights[each] += (Number(isOn) - weights[each]) * easing;
    }
    const isSwinging = hands === "swinging" || weights.swinging > 0.01;
    this.stroke = isSwinging ? (this.stroke + elapsedS / SWING.periodS) % 1 : 0;
    // A swimmer treads water even while it goes nowhere.
    const speedMPerS = Math.max(this.speedMPerS, weights.swimming * 0.8);
    const way = Math.abs(this.drift) > 0.6 * Math.PI ? -1 : 1;
    this.phase =
      (this.phase + (way * TAU * speedMPerS * elapsedS) / (1.1 + 0.36 * speedMPerS)) % TAU;
  }

  /** How far the whole figure tips forwards, about its chest. */
  get dive(): number {
    return this.weights.swimming * (0.25 + MathUtils.smoothstep(this.speedMPerS, 0.2, 1.5));
  }

  /** What a swing adds to the pitch of the arms, and of what they hold. */
  get swing(): number {
    return this.weights.swinging * MathUtils.lerp(SWING.low, SWING.high, this.lift);
  }

  get armsPitch(): number {
    return this.pitch * (1 - this.weights.swinging) + this.swing;
  }

  /** Brings `angles` up to date. Only figures within the frame need it. */
  solve(): void {
    const { weights, angles, phase } = this;
    const [sin, cos] = [Math.sin(phase), Math.cos(phase)];
    const step = sin * MathUtils.smoothstep(this.speedMPerS, 0, 1);
    this.stride();
    if (weights.crouching > 0.01) {
      const legs = [1.35 + 0.3 * step, 2.1, 1.35 - 0.3 * step, 2.1];
      this.blend(weights.crouching, [...legs, 0.7, 0.9, 0.7, 0.9, 0.5, 0.42]);
    }
    this.blend(weights.flying, [-0.1, 0.9, 0.8, 0.9, 0.6, 0.95, -0.6, 0.95, 0, 0]);
    angles[JOINT.lean] += weights.swinging * SWING.lean * (1 - 1.3 * this.lift);
    if (weights.aiming > 0.01) {
      const raise = angles[JOINT.lean] + this.armsPitch;
      this.blend(weights.aiming, [0.45 + raise, 1.4, 1.2 + raise, 0.4], JOINT.arms);
    }
    angles[JOINT.grip] = weights.aiming;
    if (weights.swimming > 0.01) {
      const arms = [1.7 + 1.2 * sin, 0.5 + 0.4 * cos, 1.7 - 1.2 * sin, 0.5 - 0.4 * cos];
      this.blend(weights.swimming, [0.3 * cos, 0.35, -0.3 * cos, 0.35, ...arms, -0.1, 0, 0]);
    }
    if (weights.climbing > 0.01) {
      const legs = [0.8 + 0.5 * sin, 1.1 + 0.6 * sin, 0.8 - 0.5 * sin, 1.1 - 0.6 * sin];
      this.blend(weights.climbing, [...legs, 2 - 0.5 * sin, 0.6, 2 + 0.5 * sin, 0.6, 0, 0.1, 0]);
    }
    this.blend(weights.driving, [1.5, 0.9, 1.5, 0.9, 0.75, 0.7, 0.75, 0.7, -0.08, SEAT_M, 0, 0.5]);
    this.blend(weights.fallen, [0.5, 0.95, 0.05, 0.1, 2.9, 0.3, 0.05, 0.25, 0, 0, 0, 0]);
  }

  /** From 0 where a swing strikes to 1 at its top. */
  private get lift(): number {
    const { liftedAt, struckAt } = SWING;
    const fall = MathUtils.clamp((this.stroke - liftedAt) / (struckAt - liftedAt), 0, 1);
    return MathUtils.smoothstep(this.stroke, 0, liftedAt) - fall * fall;
  }

  private stride(): void {
    const { angles, phase, speedMPerS, drift } = this;
    const moving = MathUtils.smoothstep(speedMPerS, 0, 2);
    const running = MathUtils.smoothstep(speedMPerS, 2.5, 6);
    for (const limb of [0, 2]) {
      const side = limb - 1;
      const swing = side * Math.sin(phase) * (0.5 * moving + 0.18 * running);
      const recovery = Math.max(side * Math.cos(phase + 0.8), 0);
      angles[JOINT.legs + limb] = swing + 0.06 * moving + 0.09 * running;
      angles[JOINT.legs + limb + 1] = (0.18 + 0.75 * recovery) * (moving + 0.9 * running);
      angles[JOINT.arms + limb] = -swing - 0.15 * running;
      angles[JOINT.arms + limb + 1] = 0.15 + 0.4 * moving + 0.9 * running;
    }
    angles[JOINT.lean] = 0.04 * moving + 0.16 * running * Math.max(Math.cos(drift), 0);
    angles[JOINT.dropM] = 0.02 * moving - Math.cos(2 * phase) * (0.02 * moving - 0.06 * running);
    // The legs turn towards a sideways run, and away from one that goes backwards.
    angles[JOINT.twist] =
      moving * Math.sin(drift) * MathUtils.clamp(1.2 + 4 * Math.cos(drift), -1, 1);
  }

  private blend(weight: number, target: readonly number[], first = 0): void {
    if (weight <= 0.01) return;
    target.forEach((angle, at) => {
      this.angles[first + at] = MathUtils.lerp(this.angles[first + at], angle, weight);
    });
  }
}
